#pragma once

#include "model/timeline/span_scan.h"

namespace rdmascope {

/// What a span is: "Send", "READ", "MR".
std::string spanKind(const Case& trace, TrackKind track, const Span& span);
/// With its id: "Send 92", "READ 0x49bc2900". For a log, the line.
std::string spanName(const Case& trace, TrackKind track, const Span& span);
/// How it ended, in a word or two: "RETRY_EXC_ERR", "unsignaled", "leaked".
std::string spanOutcome(const Case& trace, TrackKind track, const Span& span);
/// Its name, duration and outcome: "Send 92  ·  3.816 s  ·  RETRY_EXC_ERR".
std::string spanSummary(const Case& trace, const PlacedSpan& placed);
/// The filter term that picks it and its like: "xid:0x49bc2900", "kind:send". Empty if there is none.
std::string spanFilterTerm(const PlacedSpan& placed);

} // namespace rdmascope
