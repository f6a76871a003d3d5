#include "model/listings/mr_lanes.h"

#include "model/listings/matching_rows.h"

namespace rdmascope {

UseSteps stepsOf(const Case& trace, Key<MrUse> key, const MrUse& use) {
    const auto shown = [&](Time time) { return trace.shown(use.source, time); };
    return {shown(use.from),
            shown(use.registered),
            shown(use.invalidate),
            shown(use.invalid),
            shown(std::max(use.from, use.until.valueOr(trace.source(use.source).end))),
            key,
            isAnomaly(use.outcome),
            use.invalidation == Invalidation::Remote};
}

MrLanes mrLanesOf(const Case& trace, TimeRange range, const Filter& filter, const Progress& progress) {
    MrLanes result;
    result.range = closedBy(range, trace.extent());
    // Counting first lets each use go straight to its place.
    std::vector<std::size_t> places(static_cast<std::size_t>(trace.count<Mr>()));
    const auto hasLane = [&](const MrUse& use) { return use.mr && use.mr.index() < places.size(); };
    const auto count = [&](Key<MrUse>, const MrUse& use) {
        if (hasLane(use))
            ++places[use.mr.index()];
    };
    scanMatching(trace, range, filter, progress, count, &MrUse::mr);
    std::size_t next = 0;
    for (std::size_t index = 0; index < places.size(); ++index) {
        if (places[index] > 0)
            result.lanes.push_back({Key<Mr>(static_cast<std::int64_t>(index) + 1), next, places[index]});
        next += std::exchange(places[index], next);
    }
    result.uses.resize(next);
    const auto place = [&](Key<MrUse> key, const MrUse& use) {
        if (hasLane(use))
            result.uses[places[use.mr.index()]++] = stepsOf(trace, key, use);
    };
    scanMatching(trace, range, filter, progress, place, &MrUse::mr, &MrUse::source, &MrUse::from, &MrUse::until,
                 &MrUse::registered, &MrUse::invalidate, &MrUse::invalid, &MrUse::invalidation, &MrUse::outcome);
    for (MrLanes::Lane& lane : result.lanes) {
        for (const UseSteps& use : result.usesOf(lane)) {
            lane.anomalies += use.isAnomaly ? 1 : 0;
            lane.held += Duration(elapsed(use.mapped, use.ended).valueOr(0));
        }
    }
    trace.scan(
        {}, [&](Key<Mr>, const Mr& mr) { result.usedMrs += mr.uses > 0 ? 1 : 0; }, &Mr::uses);
    result.usedMrs = std::max(result.usedMrs, std::ssize(result.lanes));
    return result;
}

} // namespace rdmascope
