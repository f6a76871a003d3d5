#include "model/hosts/clock_fit.h"

#include <algorithm>
#include <cmath>

namespace rdmascope {
namespace {

struct Corridor {
    Duration floor = Duration::min();
    Duration ceiling = Duration::max();

    double width() const { return static_cast<double>(ceiling.count()) - static_cast<double>(floor.count()); }
};

Corridor corridorAt(std::int64_t driftPpb, const std::vector<OffsetLimit>& lower,
                    const std::vector<OffsetLimit>& upper) {
    const double slope = static_cast<double>(driftPpb) * 1e-9;
    const auto atStart = [&](const OffsetLimit& limit) {
        return Time(limit.offset.count()) -
               Time(static_cast<std::int64_t>(slope * static_cast<double>(limit.sinceStart.count())));
    };
    Corridor corridor;
    for (const OffsetLimit& limit : lower)
        corridor.floor = std::max(corridor.floor, atStart(limit));
    for (const OffsetLimit& limit : upper)
        corridor.ceiling = std::min(corridor.ceiling, atStart(limit));
    return corridor;
}

} // namespace

ClockFit fitClock(const std::vector<OffsetLimit>& lower, const std::vector<OffsetLimit>& upper) {
    if (lower.empty() && upper.empty())
        return {};
    Corridor corridor = corridorAt(0, lower, upper);
    if (lower.empty() || upper.empty())
        return {(lower.empty() ? corridor.ceiling : corridor.floor).count(), {}, 0};

    std::int64_t drift = 0;
    if (corridor.width() < 0) {
        // The width is concave in the drift, so a ternary search finds where it is greatest.
        constexpr std::int64_t mostDriftPpb = 10'000'000;
        std::int64_t least = -mostDriftPpb;
        std::int64_t most = mostDriftPpb;
        while (most - least > 2) {
            const std::int64_t third = (most - least) / 3;
            if (corridorAt(least + third, lower, upper).width() < corridorAt(most - third, lower, upper).width())
                least += third;
            else
                most -= third;
        }
        drift = (least + most) / 2;
        corridor = corridorAt(drift, lower, upper);
    }
    return {(corridor.floor / 2 + corridor.ceiling / 2).count(), std::llround(std::abs(corridor.width()) / 2), drift};
}

} // namespace rdmascope
