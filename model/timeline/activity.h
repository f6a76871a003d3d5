#pragma once

#include "model/store/case.h"

namespace rdmascope {

/// How many events fall in each of some equal parts of the case's extent. Where a block's events all lie within a few
/// parts they are spread evenly over those, so the cost does not grow with the trace.
std::vector<double> eventsOverTime(const Case& trace, std::size_t parts, const std::stop_token& stop = {});

} // namespace rdmascope
