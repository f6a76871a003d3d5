#include "model/findings/toll.h"

#include <algorithm>

namespace rdmascope {
namespace {

using Tolls = std::map<const Episode*, Toll>;

void countFlushes(Diagnosis& diagnosis, Episodes& episodes, Tolls& tolls) {
    const Case& trace = diagnosis.trace();
    std::map<std::pair<Key<Source>, Number>, Episode*> byQp;
    for (Episode& episode : episodes.all())
        if (episode.draft && !episode.isClaimed && !episode.cause.connection && episode.cause.qpn &&
            !episode.cause.isLogged)
            byQp.try_emplace({episode.cause.at.source, episode.cause.qpn}, &episode);
    const std::vector<Cq> cqs = trace.all<Cq>();
    std::vector<Episode*> owners;
    owners.reserve(cqs.size());
    for (const Cq& cq : cqs)
        owners.push_back(cq.connection ? episodes.ownerOf(cq.connection) : byQp[{cq.source, cq.qpn}]);

    std::map<std::pair<Key<Cq>, WrKind>, FlushedRequests> groups;
    for (const Block<WorkRequest>& block : trace.blocks<WorkRequest>()) {
        throwIfStopped(diagnosis.stop());
        if (!block.mayHold(&WorkRequest::status, codes::flushed))
            continue;
        const auto outcomes = block.column(&WorkRequest::outcome);
        const auto queues = block.column(&WorkRequest::cq);
        const auto kinds = block.column(&WorkRequest::kind);
        const auto events = block.column(&WorkRequest::completeEvent);
        for (std::size_t place = 0; place < block.size(); ++place) {
            const Key<Cq> cq = queues[place];
            const Episode* owner = outcomes[place] == WrOutcome::Flushed && cq ? owners[cq.index()] : nullptr;
            if (!owner || !owner->draft)
                continue;
            FlushedRequests& group =
                groups.try_emplace({cq, kinds[place]}, FlushedRequests{cq, kinds[place]}).first->second;
            if (group.count++ == 0 || events[place] < group.first.event) {
                group.first.event = events[place];
                group.firstRequest = block.key(place);
            }
            owner->draft->link(Relation::Consequence, block.key(place));
        }
    }
    std::vector<bool> isOwn(episodes.connections().size());
    for (const Episode& episode : episodes.all())
        if (episode.draft)
            for (const Key<Connection> key : episode.connections)
                isOwn[key.index()] = true;
    for (auto& [name, group] : groups) {
        const Cq& cq = cqs[group.cq.index()];
        group.first = {cq.source, trace.get(group.firstRequest, &WorkRequest::complete), group.first.event};
        Toll& toll = tolls[owners[group.cq.index()]];
        (!cq.connection || isOwn[cq.connection.index()] ? toll.flushes : toll.otherFlushes).push_back(group);
    }
}

/// Finds the episode that an RPC suffered from.
class Blame {
public:
    Blame(const Case& trace, Episodes& episodes) : episodes_(episodes), replaced_(episodes.connections().size()) {
        for (const RpcAttempt& attempt : trace.all<RpcAttempt>())
            if (Episode* owner = episodes.ownerOf(attempt.connection))
                named_.try_emplace(attempt.rpc, owner);
        for (Episode& episode : episodes.all()) {
            if (!episode.draft)
                continue;
            for (const Key<Rpc> rpc : episode.rpcs)
                named_.try_emplace(rpc, &episode);
            for (const Key<Connection> key : episode.connections)
                addOutage(episode, key);
        }
        for (std::size_t index = 0; index < replaced_.size(); ++index)
            replaced_[index] = episodes.ownerOf(episodes.connections()[index].previous);
    }

    Episode* of(Key<Rpc> key, const Rpc& rpc) const {
        if (const auto named = named_.find(key); named != named_.end())
            return named->second;
        if (!rpc.connection)
            return rpc.side == Side::Client && rpc.transport != Transport::Other && !rpc.send && !rpc.reply &&
                           (rpc.outcome == RpcOutcome::Failed || rpc.outcome == RpcOutcome::InProgress)
                       ? outageDuring(rpc)
                       : nullptr;
        const bool isCutShort = rpc.side == Side::Client ? !rpc.reply && rpc.outcome != RpcOutcome::Completed
                                                         : rpc.outcome != RpcOutcome::Completed;
        const bool isKnown = rpc.outcome != RpcOutcome::LostInGap && rpc.outcome != RpcOutcome::NotRecorded;
        if (Episode* owner = isCutShort && isKnown ? episodes_.ownerOf(rpc.connection) : nullptr)
            return owner;
        const bool waited = rpc.side == Side::Client && rpc.from < episodes_.connection(rpc.connection).established;
        return waited ? replaced_[rpc.connection.index()] : nullptr;
    }

private:
    struct Outage {
        Episode* episode;
        Time end;
    };

    void addOutage(Episode& episode, Key<Connection> key) {
        for (const Key<Connection> end : {key, episodes_.connection(key).peer}) {
            const Connection& lost = episodes_.connection(end);
            const Connection& replacement = episodes_.connection(episode.replacement);
            if (lost.side == Side::Client)
                outages_[{lost.source, lost.cause.valueOr(lost.end)}] = {
                    &episode, replacement.source == lost.source ? replacement.established : Time()};
        }
    }

    /// The last that began before the RPC ended.
    Episode* outageDuring(const Rpc& rpc) const {
        auto outage = outages_.upper_bound({rpc.source, rpc.until.valueOr(Time(std::numeric_limits<Cell>::max()))});
        if (outage == outages_.begin() || (--outage)->first.first != rpc.source)
            return nullptr;
        return !outage->second.end || rpc.from < outage->second.end ? outage->second.episode : nullptr;
    }

    Episodes& episodes_;
    std::map<Key<Rpc>, Episode*> named_;
    std::vector<Episode*> replaced_;
    std::map<std::pair<Key<Source>, Time>, Outage> outages_;
};

void countRpcs(Diagnosis& diagnosis, Episodes& episodes, Tolls& tolls) {
    const Case& trace = diagnosis.trace();
    const Blame blame(trace, episodes);
    std::map<const Episode*, std::vector<std::pair<Duration, Key<Rpc>>>> suffered;
    const auto visit = [&](Key<Rpc> key, const Rpc& rpc) {
        const Episode* episode = blame.of(key, rpc);
        if (!episode || !episode->draft)
            return;
        episodes.explain(key);
        // The client's half stands for both.
        if (rpc.side == Side::Server && rpc.peer)
            return;
        Toll& toll = tolls[episode];
        ++toll.rpcCount;
        toll.failedRpcs += rpc.outcome == RpcOutcome::Failed || rpc.outcome == RpcOutcome::Dropped;
        toll.unfinishedRpcs += rpc.outcome == RpcOutcome::InProgress;
        suffered[episode].emplace_back(rpc.from - rpc.until.valueOr(trace.source(rpc.source).end), key);
    };
    trace.scan({.stop = diagnosis.stop()}, visit, &Rpc::source, &Rpc::side, &Rpc::transport, &Rpc::connection,
               &Rpc::send, &Rpc::reply, &Rpc::outcome, &Rpc::peer, &Rpc::from, &Rpc::until);
    for (auto& [episode, rpcs] : suffered) {
        std::ranges::sort(rpcs);
        for (std::size_t index = 0; index < std::min(rpcs.size(), FindingLink::mostKept); ++index)
            tolls[episode].rpcs.push_back(rpcs[index].second);
    }
}

} // namespace

std::int64_t Toll::flushCount() const {
    std::int64_t total = 0;
    for (const FlushedRequests& group : flushes)
        total += group.count;
    return total;
}

Tolls tollsOf(Diagnosis& diagnosis, Episodes& episodes) {
    Tolls tolls;
    if (episodes.all().empty())
        return tolls;
    countFlushes(diagnosis, episodes, tolls);
    countRpcs(diagnosis, episodes, tolls);
    return tolls;
}

} // namespace rdmascope
