#pragma once

#include "model/rpcrdma/rows.h"

namespace rdmascope {

enum class PhaseKind : std::int64_t {
    // On a client.
    Queue,
    Marshal,
    WireAndServer,
    Reconnect, ///< Between two attempts.
    Invalidate,
    WakeAndDecode,
    // On a server.
    ThreadWait,
    Pull,
    SecondWait,
    Execute,
    PushAndReply,
    // With both hosts, these two and the server's phases take the place of WireAndServer.
    RequestInFlight,
    ReplyInFlight,
};
Labels labels(PhaseKind);
/// "waiting to reconnect", "network and server".
std::string_view phaseInWords(PhaseKind kind);
constexpr bool isServerPhase(PhaseKind kind) {
    return kind >= PhaseKind::ThreadWait && kind <= PhaseKind::PushAndReply;
}

struct Phase {
    PhaseKind kind = PhaseKind::Queue;
    std::int64_t attempt = 1;
    Time start;
    Time end;

    Duration length() const { return end - start; }
};

/// The phases of the last attempt, on the RPC's own clock. One whose boundary was not recorded is left out.
/// It needs only the row, so it suits scans.
std::vector<Phase> lastAttemptPhases(const Rpc& rpc);
/// The phases of every attempt, in order, on the RPC's own clock.
std::vector<Phase> phasesOf(const Case& trace, Key<Rpc> rpc);
/// The whole story on the shown clock. Where the server's half of a client RPC is known, "wire and server" is split
/// into request in flight, the server's phases up to its reply, and reply in flight.
std::vector<Phase> waterfallOf(const Case& trace, Key<Rpc> rpc);

/// The same two for rows that have been read already, as in a scan. Without a server's half, `server` is blank.
std::vector<Phase> phasesOf(const Case& trace, Key<Rpc> key, const Rpc& rpc);
std::vector<Phase> waterfallOf(const Case& trace, Key<Rpc> key, const Rpc& rpc, const Rpc& server);
/// The phase that took longest, if there is any.
std::optional<Phase> longestPhase(const std::vector<Phase>& phases);

/// A client RPC's duration, three ways. No clock offset enters into it.
struct TimeSplit {
    Number client;
    Number networkAndServer;
    Number network; ///< With polling. Unknown without the server's trace, as is `server`.
    Number server;
    Number earlierAttempts; ///< From the first Send to the last attempt's marshaling; not counted above.
};
TimeSplit splitOf(const Case& trace, Key<Rpc> rpc);

} // namespace rdmascope
