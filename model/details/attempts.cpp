#include "model/details/attempts.h"

#include "model/events/format.h"
#include "model/rpcrdma/recorded.h"

namespace rdmascope {
namespace {

/// The last attempt that had begun by then, or else the first.
Attempt& attemptAt(std::vector<Attempt>& attempts, Time time) {
    const auto found =
        std::find_if(attempts.rbegin(), attempts.rend(), [&](const Attempt& each) { return each.begun <= time; });
    return found == attempts.rend() ? attempts.front() : *found;
}

void findEarlierArrivals(const Case& trace, const Rpc& rpc, std::vector<Attempt>& attempts) {
    const Key<Source> server = trace.get(rpc.peer, &Rpc::source);
    for (const Key<Rpc> key : trace.find(&Rpc::xid, rpc.xid)) {
        const Rpc arrival = trace.row(key);
        if (key == rpc.peer || arrival.side != Side::Server || arrival.source != server)
            continue;
        const Time time = trace.own(rpc.source, trace.shown(server, arrival.from));
        if (Attempt& attempt = attemptAt(attempts, time); attempt.row)
            attempt.served = key;
    }
}

/// Whether the server's trace would show the call if it had arrived.
bool serverWasWatched(const Case& trace, const Rpc& rpc, const Attempt& attempt) {
    const Key<Source> server = trace.get(rpc.peer, &Rpc::source);
    if (!server)
        return false;
    const Time sent = trace.own(server, trace.shown(rpc.source, attempt.send));
    return trace.source(server).start <= sent &&
           !Recorded(trace, server).lostBetween(sent, trace.get(rpc.peer, &Rpc::from));
}

std::string fateOf(const Case& trace, const Rpc& rpc, const Attempt& attempt) {
    if (attempt.row && attempt.served)
        return "reached the server, but no reply came back";
    if (attempt.row)
        return serverWasWatched(trace, rpc, attempt) ? "never reached the server's trace" : "got no reply";
    if (const Number wait = elapsed(rpc.send, rpc.reply))
        return "was answered in " + formatDuration(wait);
    if (rpc.transmissions == 0)
        return "was never sent";
    return rpc.outcome == RpcOutcome::Failed ? "got no reply" : "has no reply in the trace";
}

} // namespace

std::vector<Attempt> attemptsOf(const Case& trace, Key<Rpc> key) {
    const Rpc rpc = trace.row(key);
    std::vector<Attempt> attempts;
    const auto add = [&](Key<RpcAttempt> row, const RpcAttempt& each) {
        Attempt& attempt = attempts.emplace_back();
        attempt.number = each.number.valueOr(1);
        attempt.row = row;
        attempt.connection = each.connection;
        attempt.begun = each.marshal.valueOr(each.send);
        attempt.send = each.send;
        attempt.ended = each.abandoned;
        attempt.sendRequest = each.sendRequest;
    };
    if (rpc.transmissions > 1)
        for (const Key<RpcAttempt> row : trace.find(&RpcAttempt::rpc, key))
            add(row, trace.row(row));
    add({}, {rpc.source, key, std::max(rpc.transmissions, Number(1)), rpc.connection, rpc.marshal, rpc.send, rpc.reply,
             rpc.sendRequest});
    if (rpc.side == Side::Client)
        attempts.back().served = rpc.peer;
    if (attempts.size() > 1 && rpc.peer && rpc.xid)
        findEarlierArrivals(trace, rpc, attempts);

    // A Receive is posted long before anyone knows which message it will take.
    const auto timeOf = [&](Key<WorkRequest> request) {
        const bool isReceive = trace.get(request, &WorkRequest::kind) == WrKind::Receive;
        return trace.get(request, isReceive ? &WorkRequest::until : &WorkRequest::from);
    };
    std::vector<Key<WorkRequest>> requests = trace.find(&WorkRequest::rpc, key);
    std::ranges::stable_sort(requests, {}, timeOf);
    for (const Key<WorkRequest> request : requests)
        attemptAt(attempts, timeOf(request)).requests.push_back(request);
    for (const Key<MrUse> use : trace.find(&MrUse::rpc, key))
        attemptAt(attempts, trace.get(use, &MrUse::from)).mrUses.push_back(use);
    for (Attempt& attempt : attempts)
        attempt.fate = fateOf(trace, rpc, attempt);
    return attempts;
}

} // namespace rdmascope
