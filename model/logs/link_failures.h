#pragma once

#include "model/store/case.h"

namespace rdmascope {

/// Gives the statuses of trace events their connection and QP, and joins each failure that a log states to the
/// completion that a trace has for it.
void linkFailures(Case& trace, const std::stop_token& stop);

} // namespace rdmascope
