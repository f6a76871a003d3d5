#pragma once

#include "model/timeline/time_scale.h"
#include "model/timeline/track.h"

namespace rdmascope {

/// The pixel column that a time falls in, or the nearest one.
std::size_t columnOf(const TimeScale& scale, Time time);

/// The most spans in flight at once in each pixel column. Nothing is in flight outside the source's `life`.
std::vector<double> peakPerColumn(const Load& load, const TimeScale& scale, TimeRange life);

/// Completions per second in each pixel column, averaged over round intervals of a few pixels.
std::vector<double> ratePerColumn(const Load& polls, const TimeScale& scale);

} // namespace rdmascope
