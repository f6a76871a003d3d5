#include "model/findings/phrases.h"
#include "model/findings/rpc_group.h"
#include "model/findings/rules/rules.h"

#include <algorithm>

namespace rdmascope {
namespace {

constexpr double starvedShare = 0.1;

/// One connection's RPCs, from its first reply on: until then the grant is 1 by design.
struct Load {
    std::vector<CreditGrant> grants;
    Time end;
    double queued = 0; ///< Nanoseconds, summed over the RPCs.
    double inFlight = 0;

    Duration length() const { return end - grants.front().time; }
    /// Sums are enough to rule out nearly every connection.
    bool mayBeStarved() const {
        if (grants.empty() || end <= grants.front().time)
            return false;
        const double needed = starvedShare * static_cast<double>(length().count());
        return queued > needed &&
               inFlight > needed * static_cast<double>(*std::ranges::min(grants, {}, &CreditGrant::credits).credits);
    }
};

struct Call {
    Key<Rpc> key;
    Time start, left, sent, replied;
};

struct Starvation {
    Duration total{};
    std::vector<TimeRange> spells;
    std::int64_t grant = 0;
    std::int64_t mostQueued = 0;
};

Starvation sweep(const Load& load, const std::vector<Call>& calls) {
    struct Change {
        Time time;
        int queued;
        int inFlight;
    };
    std::vector<Change> changes;
    for (const Call& call : calls)
        changes.insert(changes.end(),
                       {{call.start, 1, 0}, {call.left, -1, 0}, {call.sent, 0, 1}, {call.replied, 0, -1}});
    std::ranges::sort(changes, {}, &Change::time);
    Starvation starved;
    std::int64_t queued = 0;
    std::int64_t inFlight = 0;
    std::size_t grants = 0;
    for (std::size_t index = 0; index + 1 < changes.size(); ++index) {
        const TimeRange spell{changes[index].time, changes[index + 1].time};
        queued += changes[index].queued;
        inFlight += changes[index].inFlight;
        while (grants < load.grants.size() && load.grants[grants].time <= spell.start)
            ++grants;
        if (grants == 0 || queued <= 0 || inFlight < load.grants[grants - 1].credits || spell.start == spell.end)
            continue;
        starved.total += spell.length();
        starved.spells.push_back(spell);
        starved.grant = *load.grants[grants - 1].credits;
        starved.mostQueued = std::max(starved.mostQueued, queued);
    }
    return starved;
}

void raiseStarved(Diagnosis& diagnosis, Episodes& episodes, const std::vector<Call>& calls, const Starvation& starved,
                  double share) {
    const Case& trace = diagnosis.trace();
    RpcGroup group;
    for (const Call& call : calls) {
        const auto spell = std::ranges::upper_bound(starved.spells, call.start, {}, &TimeRange::end);
        if (spell != starved.spells.end() && spell->start < call.left)
            group.add(call.key, call.left - call.start);
    }
    Draft& draft = group.raise(diagnosis, episodes, "credit-starved", Severity::Warning);
    const Rpc worst = trace.row(group.worst());
    const std::string peer = peerInWords(trace, episodes.connection(draft.connection));
    const std::string wait = formatDuration(group.worstHarm());
    draft.title = fmt::format("RPCs to {} waited for credits {:.0f}% of the time", peer, share * 100);
    draft.headline =
        fmt::format("For {:.0f}% of the time, RPCs to {} were queued because the server's grant of {} was used up.",
                    share * 100, peer, formatCount(starved.grant, "credit"));
    draft.aftermath = fmt::format("{} waited, for up to {}.", formatCount(group.size(), "RPC"), wait);
    draft.explanation = sentences({draft.headline, draft.aftermath,
                                   fmt::format("The queue held as many as {}.", formatCount(starved.mostQueued))});
    draft.advice = "Raise sunrpc.svc_rdma.max_requests on the server, or mount with nconnect, since each connection "
                   "has its own credits. If the server is the bottleneck, more credits only move the queue there.";
    draft.tell(StoryPart::Cause, {worst.source, starved.spells.front().start},
               "All credits were in use for the first time, with RPCs waiting.", draft.connection);
    draft.tell(StoryPart::Consequence, draft.at,
               fmt::format("{}, was queued longest: {}.", rpcInWords(trace, worst), wait), group.worst());
}

} // namespace

void findCreditStarvation(Diagnosis& diagnosis, Episodes& episodes) {
    const Case& trace = diagnosis.trace();
    std::vector<Load> loads(episodes.connections().size());
    for (const CreditGrant& grant : trace.all<CreditGrant>())
        if (grant.connection && grant.credits > 0)
            loads[grant.connection.index()].grants.push_back(grant);
    const auto forEachCall = [&](auto use) {
        const auto visit = [&](Key<Rpc> key, const Rpc& rpc) {
            if (rpc.side != Side::Client || !rpc.connection || !rpc.send || !rpc.reply || rpc.transmissions > 1)
                return;
            const Time left = rpc.marshal.valueOr(rpc.send);
            use(rpc.connection.index(), Call{key, std::min(rpc.start.valueOr(left), left), left, rpc.send, rpc.reply});
        };
        trace.scan({.stop = diagnosis.stop()}, visit, &Rpc::side, &Rpc::connection, &Rpc::start, &Rpc::marshal,
                   &Rpc::send, &Rpc::reply, &Rpc::transmissions);
    };
    forEachCall([&](std::size_t connection, const Call& call) {
        Load& load = loads[connection];
        load.end = std::max(load.end, call.replied);
        load.queued += static_cast<double>((call.left - call.start).count());
        load.inFlight += static_cast<double>((call.replied - call.sent).count());
    });

    std::map<std::size_t, std::vector<Call>> suspects;
    for (std::size_t index = 0; index < loads.size(); ++index)
        if (loads[index].mayBeStarved())
            suspects[index];
    if (!suspects.empty())
        forEachCall([&](std::size_t connection, const Call& call) {
            if (const auto suspect = suspects.find(connection); suspect != suspects.end())
                suspect->second.push_back(call);
        });
    for (const auto& [index, calls] : suspects) {
        const Starvation starved = sweep(loads[index], calls);
        const double share =
            static_cast<double>(starved.total.count()) / static_cast<double>(loads[index].length().count());
        if (share > starvedShare)
            raiseStarved(diagnosis, episodes, calls, starved, share);
    }
}

} // namespace rdmascope
