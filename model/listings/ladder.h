#pragma once

#include "model/rpcrdma/rows.h"
#include "model/store/case.h"

namespace rdmascope {

struct Rung {
    Key<ConnectionStep> key;
    ConnectionStep step;
    bool isPeers = false;
    Time shown;
    /// Since the rung above. Unknown for the first, and between clocks that are not aligned.
    Number delay;
};

/// The steps of a connection and of its other end, by time. An end on an unaligned clock comes after the other.
std::vector<Rung> ladderOf(const Case& trace, Key<Connection> key);

} // namespace rdmascope
