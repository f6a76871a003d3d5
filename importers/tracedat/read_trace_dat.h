#pragma once

#include "importers/input_file.h"
#include "model/events/batch_builder.h"

namespace rdmascope {

inline constexpr std::string_view traceDatMagic = "\x17\x08\x44tracing";

/// Gives a trace.dat's events to `out` in the order of `trace-cmd report`, without the last flush.
/// A damaged file gives what is readable, with warnings. Throws FileError if nothing is.
SourceInfo readTraceDat(const InputFile& file, BatchBuilder& out);

} // namespace rdmascope
