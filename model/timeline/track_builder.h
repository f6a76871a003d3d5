#pragma once

#include "model/timeline/span_scan.h"

#include <map>

namespace rdmascope {

using Tracks = std::map<TrackId, std::shared_ptr<const TrackData>>;

/// How much one track may keep.
struct TrackBudget {
    std::size_t buckets;
    std::size_t spans;
};

/// Scans the tracks over the query's range. Those that it names are in the result even if they have nothing there.
Tracks buildTracks(const Case& trace, const SpanQuery& query, TrackBudget budget);

/// The budget at which buildTracks() gives all that a lane this wide can show. A folded group may have
/// thousands of tracks, so past a screenful they share one.
TrackBudget budgetFor(double pixels, std::size_t tracks = 1);
/// Whether a scan would add nothing to the picture of a range in which a pixel lasts this long.
bool suffices(const TrackData& data, TimeRange range, double pixels, double nanosecondsPerPixel);
/// Spans this many pixels wide are drawn singly even in a crowd.
inline constexpr double longSpanPixels = 20;

} // namespace rdmascope
