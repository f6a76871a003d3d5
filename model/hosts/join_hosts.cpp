#include "model/hosts/hosts.h"
#include "model/rpcrdma/rows.h"

namespace rdmascope {
namespace {

struct Half {
    Number xid;
    Key<Rpc> rpc;
    Key<Source> source;
    Key<Connection> connection;
    Text procedure;
    Number version;
};

/// A server of version 4 calls everything COMPOUND, so only the older versions can be checked by name.
bool canBeOneRpc(const Case& trace, const Half& call, const Half& served) {
    const bool namesDiffer = call.version == 3 && served.version == 3 && call.procedure && served.procedure &&
                             call.procedure != served.procedure;
    return trace.source(call.source).host != trace.source(served.source).host && !namesDiffer;
}

/// The two halves of each RPC, in both directions.
std::vector<std::pair<Half, Half>> matchByXid(const Case& trace, const std::stop_token& stop) {
    std::vector<Half> calls;
    std::vector<Half> served;
    const auto visit = [&](Key<Rpc> key, const Rpc& rpc) {
        if (rpc.xid && !rpc.peer && rpc.transport != Transport::Other)
            (rpc.side == Side::Client ? calls : served)
                .push_back({rpc.xid, key, rpc.source, rpc.connection, rpc.procedure, rpc.version});
    };
    trace.scan({.stop = stop}, visit, &Rpc::xid, &Rpc::peer, &Rpc::transport, &Rpc::side, &Rpc::source,
               &Rpc::connection, &Rpc::procedure, &Rpc::version);
    std::ranges::stable_sort(served, {}, &Half::xid);

    // A call that was sent again arrives more than once, and it is the last arrival that it was answered from.
    std::vector<std::pair<Half, Half>> pairs;
    for (const Half& call : calls) {
        const Half* answer = nullptr;
        for (auto half = std::ranges::lower_bound(served, call.xid, {}, &Half::xid);
             half != served.end() && half->xid == call.xid; ++half) {
            if (!canBeOneRpc(trace, call, *half))
                continue;
            pairs.emplace_back(*half, call);
            if (!answer || answer->source == half->source)
                answer = &*half;
        }
        if (answer)
            pairs.emplace_back(call, *answer);
    }
    std::ranges::stable_sort(pairs, {}, [](const auto& pair) { return pair.first.rpc; });
    return pairs;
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
        const std::vector<std::pair<Half, Half>> pairs = matchByXid(trace, stop);
        std::vector<Source> sources = trace.sources();
        for (Source& source : sources)
            source.sharedRpcs = 0;
        const auto firstFrom = [&](Key<Rpc> key) {
            return std::ranges::lower_bound(pairs, key, {}, [](const auto& pair) { return pair.first.rpc; });
        };
        const auto holdsAny = [&](const Block<Rpc>& block) {
            return firstFrom(block.key(0)) != firstFrom(block.key(block.size()));
        };
        trace.revise<Rpc>(holdsAny, [&](Key<Rpc> key, Rpc& rpc) {
            const auto pair = firstFrom(key);
            if (pair == pairs.end() || pair->first.rpc != key)
                return;
            rpc.peer = pair->second.rpc;
            Number& shared = sources[rpc.source.index()].sharedRpcs;
            shared = *shared + 1;
            const Key<Connection> other = pair->second.connection;
            if (rpc.side == Side::Client && rpc.transmissions == 1 && rpc.connection && other &&
                !connections[rpc.connection.index()].peer) {
                connections[rpc.connection.index()].peer = other;
                connections[other.index()].peer = rpc.connection;
            }
        });
        trace.setRows(sources);
    }
    trace.setRows(connections);
}

} // namespace rdmascope
