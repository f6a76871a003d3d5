#pragma once

#include "model/rpcrdma/rows.h"
#include "model/store/case.h"

namespace rdmascope {

/// One Send of an RPC and what belonged to it. Times are on the RPC's own clock.
struct Attempt {
    std::int64_t number = 1;
    Key<RpcAttempt> row; ///< None for the last attempt.
    Key<Connection> connection;
    Time begun;
    Time send;
    Time ended; ///< When it was answered or abandoned.
    Key<WorkRequest> sendRequest;
    Key<Rpc> served; ///< The server's half, if that was traced.
    std::vector<Key<WorkRequest>> requests;
    std::vector<Key<MrUse>> mrUses;
    /// "answered in 10.3 ms", "never reached the server's trace".
    std::string fate;
};

/// In order. Every RPC has at least one, even if it was never sent or is a server's.
std::vector<Attempt> attemptsOf(const Case& trace, Key<Rpc> key);

/// How long an RPC took, or has taken so far if it is still in progress when its trace ends.
/// It reads `source`, `start`, `end` and `outcome`.
inline Number timeTaken(const Case& trace, const Rpc& rpc) {
    return rpc.outcome == RpcOutcome::InProgress ? elapsed(rpc.start, rpc.end.valueOr(trace.source(rpc.source).end))
                                                 : rpc.duration();
}

} // namespace rdmascope
