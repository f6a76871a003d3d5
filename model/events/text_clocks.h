#pragma once

#include <string_view>

// Values of SourceInfo::clock for text that is not on one of the tracer's clocks.
namespace rdmascope::clocks {

/// A kernel log's seconds since boot. They are close to a trace's times from the same boot.
inline constexpr std::string_view dmesg = "dmesg";
/// Dates and times of day, counted from 1970; a log that names no year is put in that one. Unrelated to a trace's
/// times.
inline constexpr std::string_view wall = "wall";
/// Counted from the start of the trace, as in the kernel's latency format.
inline constexpr std::string_view traceStart = "trace-start";
/// No line has a time: order is all there is.
inline constexpr std::string_view order = "order";

/// Whether times on this clock can be laid beside those of another source from the same boot.
constexpr bool countsFromBoot(std::string_view clock) {
    return clock != wall && clock != traceStart && clock != order;
}

} // namespace rdmascope::clocks
