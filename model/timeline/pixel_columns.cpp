#include "model/timeline/pixel_columns.h"

#include "model/timeline/time_ticks.h"

#include <algorithm>

namespace rdmascope {
namespace {

void raiseColumns(std::vector<double>& columns, const TimeScale& scale, TimeRange time, double value) {
    if (value <= 0 || time.end < time.start || !scale.range().overlaps(time.start, time.end))
        return;
    const std::size_t last = columnOf(scale, time.end);
    for (std::size_t column = columnOf(scale, time.start); column <= last; ++column)
        columns[column] = std::max(columns[column], value);
}

} // namespace

std::size_t columnOf(const TimeScale& scale, Time time) {
    return static_cast<std::size_t>(std::clamp(scale.x(time), 0.0, scale.width() - 1));
}

std::vector<double> peakPerColumn(const Load& load, const TimeScale& scale, TimeRange life) {
    std::vector<double> columns(static_cast<std::size_t>(scale.width()));
    const auto lift = [&](std::size_t first, std::size_t last, std::int64_t value) {
        for (std::size_t column = first; column <= last; ++column)
            columns[column] = std::max(columns[column], static_cast<double>(value));
    };
    const TimeRange range = scale.range();
    if (!range.overlaps(life.start, life.end))
        return columns;
    std::size_t reached = columnOf(scale, std::max(life.start, range.start));
    std::int64_t depth = load.before(range.start);
    for (const Bucket& bucket : load.within(range)) {
        const std::size_t first = columnOf(scale, bucket.first);
        lift(reached, first, depth);
        reached = columnOf(scale, bucket.last);
        lift(first, reached, bucket.peak);
        depth = bucket.after;
    }
    lift(reached, columnOf(scale, life.end), depth);
    return columns;
}

std::vector<double> ratePerColumn(const Load& polls, const TimeScale& scale) {
    constexpr double fewestPixels = 5;
    const Duration step = roundStep(fewestPixels * scale.nanosecondsPerPixel());
    const double perSecond = 1e9 / static_cast<double>(step.count());
    std::vector<double> columns(static_cast<std::size_t>(scale.width()));
    TimeRange interval;
    double completions = 0;
    const auto close = [&] { raiseColumns(columns, scale, interval, completions * perSecond); };
    for (const Bucket& bucket : polls.within({scale.range().start - step, scale.range().end + step})) {
        if (bucket.first > interval.end) {
            close();
            const Time start = bucket.first - Duration(bucket.first.ns() % step.count());
            interval = {start, start + step - 1ns};
            completions = 0;
        }
        completions += static_cast<double>(bucket.ends);
    }
    close();
    return columns;
}

} // namespace rdmascope
