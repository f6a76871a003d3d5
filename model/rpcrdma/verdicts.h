#pragma once

#include "model/store/case.h"

namespace rdmascope {

/// Corrects the outcomes that depend on the trace as a whole: what was never recorded, and what fell into a gap.
void settleVerdicts(Case& trace, const std::stop_token& stop);

} // namespace rdmascope
