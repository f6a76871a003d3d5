#pragma once

#include "model/rpcrdma/phases.h"
#include "views/tables/table_rows.h"

namespace rdmascope {

struct RpcSwitches {
    bool withOtherTransports = false;
    /// Waterfalls stand at their own time, and not at the left edge.
    bool onTimeAxis = false;
    std::optional<PhaseKind> phase;
};

/// For the columns of rpcColumns().
TableQuery rpcQuery(RpcSwitches switches);

} // namespace rdmascope
