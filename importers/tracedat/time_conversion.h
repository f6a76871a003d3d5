#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace rdmascope {

/// Turns ring-buffer timestamps into the times that `trace-cmd report` shows.
struct TimeConversion {
    /// How a guest's clock stood against its host's at one moment.
    struct Sample {
        std::int64_t time = 0;
        std::int64_t offset = 0;
        std::uint64_t scaling = 1;
        std::uint64_t fractionBits = 0;
    };

    std::vector<std::vector<Sample>> guestSamples; ///< For each CPU, in strictly rising time.
    bool interpolates = false;
    std::uint32_t tickMultiplier = 0; ///< Zero if ticks are not converted.
    std::uint32_t tickShift = 0;
    std::uint64_t offset = 0;

    std::uint64_t apply(std::uint64_t timestamp, std::int32_t cpu) const {
        return (guestSamples.empty() && tickMultiplier == 0 ? timestamp : scaled(timestamp, cpu)) + offset;
    }
    std::uint64_t scaled(std::uint64_t timestamp, std::int32_t cpu) const;
};

/// Whether a trace clock, named as in tracefs, counts something other than nanoseconds.
bool clockCountsTicks(std::string_view clock);

} // namespace rdmascope
