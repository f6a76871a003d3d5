#include "model/hosts/hosts.h"
#include "model/rpcrdma/rows.h"

#include <set>

namespace rdmascope {
namespace {

struct Half {
    std::uint32_t xid = 0;
    std::uint32_t source = 0;
    std::uint32_t procedure =
        0; ///< 0 unless it can be checked by name: a server of version 4 calls everything COMPOUND.
    Key<Rpc> rpc;
};

struct Match {
    Key<Rpc> rpc;
    Key<Rpc> peer;
};

/// An XID that more RPCs share tells none of them apart.
constexpr std::size_t mostWithOneXid = 64;

bool hasRpcsOfSeveralHosts(const Case& trace) {
    std::set<Key<Source>> hosts;
    for (const Block<Rpc>& block : trace.blocks<Rpc>()) {
        const auto [least, most, unknown] = block.bounds(&Rpc::source);
        for (Key<Source> source = least; source && source <= most; source = Key<Source>(*source + 1))
            hosts.insert(trace.source(source).host);
    }
    return hosts.size() > 1;
}

/// How many of them come from the same source as this one: before it, and in all.
std::pair<std::ptrdiff_t, std::ptrdiff_t> rankAmong(std::span<const Half> halves, const Half& half) {
    return {
        std::ranges::count(halves.first(static_cast<std::size_t>(&half - halves.data())), half.source, &Half::source),
        std::ranges::count(halves, half.source, &Half::source)};
}

/// A call that was sent again arrives more than once, and it is the last arrival that it was answered from.
/// An XID that both hosts have equally often was used again, and then its uses go together in order.
void matchOneXid(const Case& trace, std::span<const Half> calls, std::span<const Half> served,
                 std::vector<Match>& matches) {
    const auto hostOf = [&](const Half& half) { return trace.source(Key<Source>(half.source)).host; };
    for (const Half& call : calls) {
        const auto [callsBefore, allCalls] = rankAmong(calls, call);
        const Half* answer = nullptr;
        for (const Half& half : served) {
            if (hostOf(call) == hostOf(half) || (call.procedure && half.procedure && call.procedure != half.procedure))
                continue;
            if (allCalls > 1)
                if (const auto [before, all] = rankAmong(served, half); all == allCalls && before != callsBefore)
                    continue;
            matches.push_back({half.rpc, call.rpc});
            if (!answer || answer->source == half.source)
                answer = &half;
        }
        if (answer)
            matches.push_back({call.rpc, answer->rpc});
    }
}

/// The two halves of each RPC, in both directions, by key.
std::vector<Match> matchByXid(const Case& trace, const std::stop_token& stop) {
    if (!hasRpcsOfSeveralHosts(trace))
        return {};
    std::vector<Half> calls;
    std::vector<Half> served;
    const auto visit = [&](Key<Rpc> key, const Rpc& rpc) {
        if (rpc.xid && !rpc.peer && rpc.transport != Transport::Other)
            (rpc.side == Side::Client ? calls : served)
                .push_back({static_cast<std::uint32_t>(*rpc.xid), static_cast<std::uint32_t>(*rpc.source),
                            static_cast<std::uint32_t>(rpc.version == 3 && rpc.procedure ? *rpc.procedure : 0), key});
    };
    trace.scan({.stop = stop}, visit, &Rpc::xid, &Rpc::peer, &Rpc::transport, &Rpc::side, &Rpc::source, &Rpc::procedure,
               &Rpc::version);
    std::ranges::stable_sort(calls, {}, &Half::xid);
    std::ranges::stable_sort(served, {}, &Half::xid);

    std::vector<Match> matches;
    const auto takeUpTo = [](std::span<const Half>& halves, std::uint32_t xid) {
        while (!halves.empty() && halves.front().xid < xid)
            halves = halves.subspan(1);
        std::size_t count = 0;
        while (count < halves.size() && halves[count].xid == xid)
            ++count;
        return std::exchange(halves, halves.subspan(count)).first(count);
    };
    for (std::span<const Half> callsLeft = calls, servedLeft = served; !callsLeft.empty();) {
        throwIfStopped(stop);
        const std::uint32_t xid = callsLeft.front().xid;
        const std::span<const Half> sameCalls = takeUpTo(callsLeft, xid);
        const std::span<const Half> sameServed = takeUpTo(servedLeft, xid);
        if (sameCalls.size() + sameServed.size() <= mostWithOneXid)
            matchOneXid(trace, sameCalls, sameServed, matches);
    }
    std::ranges::stable_sort(matches, {}, &Match::rpc);
    return matches;
}

void joinByAddresses(std::vector<Connection>& connections) {
    std::multimap<std::pair<Text, Text>, std::size_t> unjoined;
    for (std::size_t index = 0; index < connections.size(); ++index) {
        Connection& own = connections[index];
        if (own.peer || !own.localAddress)
            continue;
        const auto other = unjoined.lower_bound({own.peerAddress, own.localAddress});
        if (other == unjoined.end() || other->first != std::pair(own.peerAddress, own.localAddress)) {
            unjoined.insert({{own.localAddress, own.peerAddress}, index});
            continue;
        }
        own.peer = Key<Connection>(static_cast<std::int64_t>(other->second) + 1);
        connections[other->second].peer = Key<Connection>(static_cast<std::int64_t>(index) + 1);
        unjoined.erase(other);
    }
}

} // namespace

void joinHosts(Case& trace, const std::stop_token& stop) {
    std::vector<Connection> connections = trace.all<Connection>();
    joinByAddresses(connections);
    if (trace.sources().size() > 1) {
        const std::vector<Match> pairs = matchByXid(trace, stop);

        std::vector<Source> sources = trace.sources();
        for (Source& source : sources)
            source.sharedRpcs = 0;
        const auto firstFrom = [&](Key<Rpc> key) { return std::ranges::lower_bound(pairs, key, {}, &Match::rpc); };
        const auto holdsAny = [&](const Block<Rpc>& block) {
            return firstFrom(block.key(0)) != firstFrom(block.key(block.size()));
        };
        trace.revise<Rpc>(holdsAny, [&](Key<Rpc> key, Rpc& rpc) {
            const auto pair = firstFrom(key);
            if (pair == pairs.end() || pair->rpc != key)
                return;
            rpc.peer = pair->peer;
            Number& shared = sources[rpc.source.index()].sharedRpcs;
            shared = *shared + 1;
            if (rpc.side != Side::Client || rpc.transmissions != 1 || !rpc.connection ||
                connections[rpc.connection.index()].peer)
                return;
            const Key<Connection> other = trace.get(rpc.peer, &Rpc::connection);
            connections[rpc.connection.index()].peer = other;
            // A second form of the client's trace must not take the server's end from the first.
            if (other && !connections[other.index()].peer)
                connections[other.index()].peer = rpc.connection;
        });
        trace.setRows(sources);
    }
    trace.setRows(connections);
}

} // namespace rdmascope
