#pragma once

#include "model/events/event.h"

namespace rdmascope {

/// The kernel cuts a task's name to this.
inline constexpr std::size_t longestComm = 15;

/// The columns of one line of trace text. The views point into the line.
struct TraceColumns {
    enum class Unit { Seconds, SinceStart, Ticks };

    std::string_view label; ///< trace-cmd puts the name of an instance or of an input file before the line.
    std::string_view comm;
    std::int32_t pid = unknownId;
    std::int32_t cpu = unknownId;
    Time time;
    Unit unit = Unit::Seconds;
    bool isPerf = false;
    std::string_view system; ///< Only perf names it.
    std::string_view name;   ///< Empty if the line breaks off before it.
    std::string_view payload;
};

/// Reads any layout of the kernel, trace-cmd or `perf script`, never by position. The line has no spaces at its ends.
std::optional<TraceColumns> parseTraceLine(std::string_view line);

} // namespace rdmascope
