#include "model/timeline/activity.h"

#include <algorithm>

namespace rdmascope {

std::vector<double> eventsOverTime(const Case& trace, std::size_t parts, const std::stop_token& stop) {
    constexpr double widestSpread = 4;
    std::vector<double> counts(parts);
    const TimeRange extent = trace.extent();
    if (!extent.start || extent.length() <= 0ns)
        return counts;
    const auto size = static_cast<double>(parts);
    const auto position = [&](Key<Source> source, Time time) {
        return static_cast<double>((trace.shown(source, time) - extent.start).count()) /
               (static_cast<double>(extent.length().count()) + 1) * size;
    };
    const auto add = [&](double place, double events) {
        if (place >= 0 && place < size)
            counts[static_cast<std::size_t>(place)] += events;
    };
    for (const Block<EventRow>& block : trace.blocks<EventRow>()) {
        throwIfStopped(stop);
        const Bounds<Key<Source>> source = block.bounds(&EventRow::source);
        const Bounds<Time> time = block.bounds(&EventRow::time);
        const double first = position(source.least, time.least);
        const double spread = position(source.least, time.most) - first;
        if (source.least == source.most && !time.hasUnknown && spread < widestSpread) {
            const int samples = static_cast<int>(std::clamp(spread * 32, 1.0, 32.0));
            for (int sample = 0; sample < samples; ++sample)
                add(first + spread * (sample + 0.5) / samples, static_cast<double>(block.size()) / samples);
            continue;
        }
        const auto sources = block.column(&EventRow::source);
        const auto times = block.column(&EventRow::time);
        for (std::size_t place = 0; place < block.size(); ++place)
            if (times[place])
                add(position(sources[place], times[place]), 1);
    }
    return counts;
}

} // namespace rdmascope
