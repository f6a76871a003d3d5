#pragma once

#include "model/analysis/tracker.h"

namespace rdmascope {

/// Fills the tables of rows.h from the events of RPC-over-RDMA, sunrpc, the RDMA core and the connection manager.
std::unique_ptr<Tracker> makeRpcRdmaTracker(Tables& tables, Key<Source> source);

} // namespace rdmascope
