#pragma once

#include "views/rpcs/waterfall.h"

namespace rdmascope {

enum class RpcColumn {
    Start,
    Procedure,
    Xid,
    Duration,
    Phase,
    Sends,
    Status,
    Waterfall,
    Host,
    Side,
    Call,
    Reply,
    Task,
    Count
};

/// The phase column shows one kind of phase, or without a kind the longest.
std::vector<ColumnInfo> rpcColumns(std::optional<PhaseKind> phase);

TableLine rpcLine(const Case& trace, Key<Rpc> key, const WaterfallScale& scale, std::optional<PhaseKind> phase);
/// What a row expands into: attempts, phases, the server's half, work requests and MR uses.
std::vector<TableLine> rpcParts(const Case& trace, Key<Rpc> key, const WaterfallScale& scale);

} // namespace rdmascope
