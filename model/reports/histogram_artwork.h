#pragma once

#include "model/reports/report.h"

namespace rdmascope {

/// A latency histogram on a log scale, with its figures under the title. It must have bars.
std::shared_ptr<const Artwork> histogramArtwork(const LatencyHistogram& histogram);

} // namespace rdmascope
