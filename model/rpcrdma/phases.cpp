#include "model/rpcrdma/phases.h"

#include "model/store/case.h"

namespace rdmascope {
namespace {

void addPhase(std::vector<Phase>& phases, PhaseKind kind, std::int64_t attempt, Time start, Time end) {
    // Events on two CPUs can be stamped a little out of order.
    if (start && end)
        phases.push_back({kind, attempt, start, std::max(start, end)});
}

std::vector<RpcAttempt> earlierAttempts(const Case& trace, Key<Rpc> key, const Rpc& rpc) {
    std::vector<RpcAttempt> attempts;
    if (rpc.transmissions > 1)
        for (const Key<RpcAttempt> attempt : trace.find(&RpcAttempt::rpc, key))
            attempts.push_back(trace.row(attempt));
    return attempts;
}

} // namespace

Labels labels(PhaseKind) {
    static constexpr std::string_view words[] = {
        "queue",          "marshal", "wire_and_server", "reconnect", "invalidate",     "wake_and_decode",
        "thread_wait",    "pull",    "second_wait",     "execute",   "push_and_reply", "request_in_flight",
        "reply_in_flight"};
    return words;
}

std::string_view phaseInWords(PhaseKind kind) {
    static constexpr std::string_view words[] = {
        "queue",          "marshal",         "network and server",   "waiting to reconnect",
        "invalidate",     "wake and decode", "waiting for a thread", "pull",
        "second wait",    "execute",         "push and reply",       "request in flight",
        "reply in flight"};
    return words[static_cast<std::size_t>(kind)];
}

std::vector<Phase> lastAttemptPhases(const Rpc& rpc) {
    std::vector<Phase> phases;
    phases.reserve(5);
    if (rpc.side == Side::Server) {
        addPhase(phases, PhaseKind::ThreadWait, 1, rpc.start, rpc.dispatched);
        addPhase(phases, PhaseKind::Pull, 1, rpc.dispatched, rpc.pulled);
        addPhase(phases, PhaseKind::SecondWait, 1, rpc.pulled.valueOr(rpc.dispatched), rpc.resumed);
        addPhase(phases, PhaseKind::Execute, 1, rpc.resumed.valueOr(rpc.pulled.valueOr(rpc.dispatched)), rpc.executed);
        addPhase(phases, PhaseKind::PushAndReply, 1, rpc.executed, rpc.end);
        return phases;
    }
    const std::int64_t attempt = std::max<std::int64_t>(rpc.transmissions.valueOr(1), 1);
    const bool wasSent = rpc.marshal || rpc.send;
    // Without the sunrpc events, the RPC's ends stand at its marshaling and its reply, and tell nothing more.
    if (attempt == 1 && rpc.start != rpc.marshal)
        addPhase(phases, PhaseKind::Queue, 1, rpc.start, rpc.marshal);
    addPhase(phases, PhaseKind::Marshal, attempt, rpc.marshal, rpc.send);
    const bool gaveUp = wasSent && rpc.outcome == RpcOutcome::Failed;
    addPhase(phases, PhaseKind::WireAndServer, attempt, rpc.send, rpc.reply.valueOr(gaveUp ? rpc.end : Time()));
    addPhase(phases, PhaseKind::Invalidate, attempt, rpc.reply, rpc.invalidated);
    if (const Time woken = rpc.reply ? std::max(rpc.reply, rpc.invalidated) : Time(); woken != rpc.end || rpc.status)
        addPhase(phases, PhaseKind::WakeAndDecode, attempt, woken, rpc.end);
    return phases;
}

std::vector<Phase> phasesOf(const Case& trace, Key<Rpc> key) {
    return phasesOf(trace, key, trace.row(key));
}

std::vector<Phase> phasesOf(const Case& trace, Key<Rpc> key, const Rpc& rpc) {
    if (rpc.transmissions <= 1)
        return lastAttemptPhases(rpc);
    const std::vector<RpcAttempt> attempts = earlierAttempts(trace, key, rpc);
    std::vector<Phase> phases;
    for (std::size_t index = 0; index < attempts.size(); ++index) {
        const RpcAttempt& attempt = attempts[index];
        const std::int64_t number = attempt.number.valueOr(1);
        const Time next = index + 1 < attempts.size() ? attempts[index + 1].marshal.valueOr(attempts[index + 1].send)
                                                      : rpc.marshal.valueOr(rpc.send);
        if (index == 0 && rpc.start != attempt.marshal)
            addPhase(phases, PhaseKind::Queue, number, rpc.start, attempt.marshal);
        addPhase(phases, PhaseKind::Marshal, number, attempt.marshal, attempt.send);
        addPhase(phases, PhaseKind::WireAndServer, number, attempt.send, attempt.abandoned);
        addPhase(phases, PhaseKind::Reconnect, number, attempt.abandoned.valueOr(attempt.send), next);
    }
    const std::vector<Phase> last = lastAttemptPhases(rpc);
    phases.insert(phases.end(), last.begin(), last.end());
    return phases;
}

std::vector<Phase> waterfallOf(const Case& trace, Key<Rpc> key) {
    const Rpc rpc = trace.row(key);
    return waterfallOf(trace, key, rpc, trace.row(rpc.side == Side::Client ? rpc.peer : Key<Rpc>()));
}

std::vector<Phase> waterfallOf(const Case& trace, Key<Rpc> key, const Rpc& rpc, const Rpc& server) {
    const bool isAligned = trace.source(server.source).alignment != Alignment::Unaligned ||
                           trace.source(server.source).host == trace.source(rpc.source).host;
    const auto shown = [&](Key<Source> source, Phase phase) {
        return Phase{phase.kind, phase.attempt, trace.shown(source, phase.start), trace.shown(source, phase.end)};
    };
    std::vector<Phase> phases;
    phases.reserve(12);
    for (const Phase& own : phasesOf(trace, key, rpc)) {
        const Phase phase = shown(rpc.source, own);
        if (own.kind != PhaseKind::WireAndServer || own.start != rpc.send || !server.start || !server.send ||
            !isAligned) {
            phases.push_back(phase);
            continue;
        }
        const Time replied = trace.shown(server.source, server.send);
        addPhase(phases, PhaseKind::RequestInFlight, own.attempt, phase.start,
                 trace.shown(server.source, server.start));
        for (const Phase& served : lastAttemptPhases(server)) {
            const Phase part = shown(server.source, served);
            if (part.start < replied)
                addPhase(phases, part.kind, own.attempt, part.start, std::min(part.end, replied));
        }
        addPhase(phases, PhaseKind::ReplyInFlight, own.attempt, replied, trace.shown(rpc.source, rpc.reply));
    }
    return phases;
}

std::optional<Phase> longestPhase(const std::vector<Phase>& phases) {
    const auto longest = std::ranges::max_element(phases, {}, &Phase::length);
    return longest == phases.end() ? std::nullopt : std::optional(*longest);
}

TimeSplit splitOf(const Case& trace, Key<Rpc> key) {
    const Rpc rpc = trace.row(key);
    if (rpc.side != Side::Client)
        return {.server = elapsed(rpc.start, rpc.send)};
    TimeSplit split{.networkAndServer = elapsed(rpc.send, rpc.reply)};
    if (const std::vector<RpcAttempt> attempts = earlierAttempts(trace, key, rpc); !attempts.empty())
        split.earlierAttempts = elapsed(attempts.front().send, rpc.marshal.valueOr(rpc.send));
    if (rpc.duration() && split.networkAndServer)
        split.client = *rpc.duration() - *split.networkAndServer - split.earlierAttempts.valueOr(0);
    split.server = elapsed(trace.get(rpc.peer, &Rpc::start), trace.get(rpc.peer, &Rpc::send));
    if (split.server && split.networkAndServer)
        split.network = *split.networkAndServer - *split.server;
    return split;
}

} // namespace rdmascope
