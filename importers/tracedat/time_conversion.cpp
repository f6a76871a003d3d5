#include "importers/tracedat/time_conversion.h"

#include <algorithm>

namespace rdmascope {
namespace {

using Sample = TimeConversion::Sample;

std::uint64_t bitsOf(std::int64_t value) {
    return static_cast<std::uint64_t>(value);
}

std::uint64_t onHostClock(std::uint64_t timestamp, const std::vector<Sample>& samples, bool interpolates) {
    if (samples.size() < 2)
        return samples.empty() ? timestamp : timestamp + bitsOf(samples.front().offset);
    // Outside the samples, the nearest two are extended.
    const auto after = std::ranges::upper_bound(samples.begin() + 1, samples.end() - 1,
                                                static_cast<std::int64_t>(timestamp), {}, &Sample::time);
    const Sample& before = *(after - 1);
    std::uint64_t correction = bitsOf(before.offset);
    if (interpolates) {
        const __int128_t span = __int128_t{after->time} - before.time;
        const __int128_t elapsed = static_cast<std::int64_t>(timestamp - bitsOf(before.time));
        const auto drift = static_cast<std::int64_t>(bitsOf(after->offset) - bitsOf(before.offset));
        correction += static_cast<std::uint64_t>((elapsed * drift + span / 2) / span);
    }
    return static_cast<std::uint64_t>((__uint128_t{timestamp} * before.scaling) >> (before.fractionBits % 64)) +
           correction;
}

} // namespace

std::uint64_t TimeConversion::scaled(std::uint64_t timestamp, std::int32_t cpu) const {
    if (static_cast<std::size_t>(cpu) < guestSamples.size())
        timestamp = onHostClock(timestamp, guestSamples[cpu], interpolates);
    if (tickMultiplier == 0)
        return timestamp;
    return static_cast<std::uint64_t>((__uint128_t{timestamp} * tickMultiplier) >> (tickShift % 64));
}

bool clockCountsTicks(std::string_view clock) {
    return clock == "counter" || clock == "uptime" || clock == "x86-tsc" || clock == "ppc-tb";
}

} // namespace rdmascope
