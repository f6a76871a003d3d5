#include "model/timeline/time_scale.h"

#include "model/timeline/track.h"

#include <algorithm>
#include <cmath>

namespace rdmascope {
namespace {

Duration scaled(Duration length, double factor) {
    constexpr double longest = 1e18;
    return Duration(std::llround(std::clamp(static_cast<double>(length.count()) * factor, -longest, longest)));
}

std::vector<TimeScale::Break> breaksIn(TimeRange range, std::span<const TimeRange> silences) {
    const Duration shortest = std::max(shortestSilence, range.length() / 10);
    std::vector<TimeScale::Break> breaks;
    for (auto silence = std::ranges::upper_bound(silences, range.start, {}, &TimeRange::end);
         silence != silences.end() && silence->start < range.end; ++silence) {
        const TimeRange part{std::max(silence->start, range.start), std::min(silence->end, range.end)};
        if (part.length() > shortest)
            breaks.push_back({part, *silence});
    }
    return breaks;
}

Duration evenLength(TimeRange range, const std::vector<TimeScale::Break>& breaks) {
    Duration even = range.length();
    for (const TimeScale::Break& each : breaks)
        even -= each.time.length();
    return even;
}

} // namespace

TimeScale::TimeScale(TimeRange range, double width, std::span<const TimeRange> silences)
    : range_{range.start, range.start + std::max(range.length(), Duration(1))}, width_(std::max(width, 1.0)) {
    breaks_ = breaksIn(range_, silences);
    Duration even = evenLength(range_, breaks_);
    double evenPixels = width_ - breakPixels * static_cast<double>(breaks_.size());
    if (even < closest || evenPixels < width_ / 2) {
        breaks_.clear();
        even = range_.length();
        evenPixels = width_;
    }
    pixelsPerNanosecond_ = evenPixels / static_cast<double>(even.count());
    Time origin = range_.start;
    double left = 0;
    for (Break& each : breaks_) {
        each.left = left + static_cast<double>((each.time.start - origin).count()) * pixelsPerNanosecond_;
        origin = each.time.end;
        left = each.left + breakPixels;
    }
}

Duration TimeScale::lengthOf(double pixels) const {
    return scaled(1ns, pixels / pixelsPerNanosecond_);
}

Time TimeScale::timeAt(double x) const {
    const auto beyond = [&](Time edge, Time silenceEdge, double pixels) {
        if (silenceEdge == edge)
            return edge + lengthOf(pixels);
        if (std::abs(pixels) < breakPixels)
            return edge + scaled(silenceEdge - edge, std::abs(pixels) / breakPixels);
        return silenceEdge + lengthOf(pixels - std::copysign(breakPixels, pixels));
    };
    if (x < 0 && !breaks_.empty())
        return beyond(range_.start, std::min(range_.start, breaks_.front().silence.start), x);
    if (x > width_ && !breaks_.empty())
        return beyond(range_.end, std::max(range_.end, breaks_.back().silence.end), x - width_);

    Time origin = range_.start;
    double left = 0;
    for (const Break& each : breaks_) {
        if (x <= each.left)
            break;
        if (x < each.left + breakPixels)
            return each.time.start + scaled(each.time.length(), (x - each.left) / breakPixels);
        origin = each.time.end;
        left = each.left + breakPixels;
    }
    return origin + lengthOf(x - left);
}

std::vector<TimeRange> TimeScale::evenParts() const {
    std::vector<TimeRange> parts{range_};
    for (const Break& each : breaks_) {
        parts.back().end = each.time.start;
        parts.push_back({each.time.end, range_.end});
    }
    return parts;
}

TimeRange TimeScale::zoomed(double x, double factor) const {
    factor = std::min(factor, std::max(1.0, ratio(range_.length(), closest)));
    return {timeAt(x - x / factor), timeAt(x + (width_ - x) / factor)};
}

TimeRange keptWithin(TimeRange range, TimeRange extent) {
    const Duration length = std::max(range.length(), Duration(TimeScale::closest));
    if (length >= extent.length())
        return extent;
    const Time start = std::clamp(range.start - (length - range.length()) / 2, extent.start, extent.end - length);
    return {start, start + length};
}

TimeRange withMargins(TimeRange range, std::span<const TimeRange> silences) {
    constexpr Duration aroundAnInstant = 100us;
    constexpr Duration besideASilence = 3ms;
    if (range.length() <= 0ns)
        return {range.start - aroundAnInstant, range.start + aroundAnInstant};
    const std::vector<TimeScale::Break> breaks = breaksIn(range, silences);
    const Duration margin = std::max(evenLength(range, breaks) / 8, breaks.empty() ? 0ns : besideASilence);
    return {range.start - margin, range.end + margin};
}

} // namespace rdmascope
