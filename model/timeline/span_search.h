#pragma once

#include "model/timeline/span_scan.h"

namespace rdmascope {

struct SpanList {
    std::vector<PlacedSpan> longest; ///< Longest first.
    std::int64_t count = 0;
};

/// The spans of a track that overlap a range, such as that of one pixel.
SpanList spansWithin(const Case& trace, const TrackId& track, TimeRange range, std::size_t most,
                     const std::stop_token& stop = {});

/// The time to show for any object: for a finding, its evidence and consequences too. Not bounded if it has none.
TimeRange timeOf(const Case& trace, ObjectRef object);

enum class Heading { Earlier, Later };

/// The span of a track that comes next from a start time and key, in the order of those two.
std::optional<PlacedSpan> nextSpan(const Case& trace, const TrackId& track, Time start, std::int64_t key,
                                   Heading heading, const std::stop_token& stop = {});

} // namespace rdmascope
