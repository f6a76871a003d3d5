#pragma once

#include "model/store/case.h"

// Passes read whole tables and write more. Each takes `(Case&, const std::stop_token&)` and is listed in passes.cpp.
namespace rdmascope {

/// Runs every pass on what the trackers wrote.
void runPasses(Case& trace, const std::stop_token& stop = {});

/// The case with one source's clock set by hand, or aligned afresh if the offset is unknown.
Case withOffset(Case trace, Key<Source> source, Number offset, const std::stop_token& stop = {});

} // namespace rdmascope
