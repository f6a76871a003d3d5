#pragma once

#include "importers/input_file.h"
#include "model/events/batch_builder.h"

namespace rdmascope {

/// One file can hold several hosts' events, as `trace-cmd report -i a.dat -i b.dat` does. Each is a part.
struct SourceRead {
    SourceInfo info;
    std::string part;                    ///< The part that was read; empty if the file has only one.
    std::vector<std::string> otherParts; ///< Filled only when no part was asked for.
};

/// Recognises the input by its content and gives its events to `out`, without the last flush.
/// Reads the named part, or the first. Throws FileError if nothing in the file is readable.
SourceRead readSource(const InputFile& file, BatchBuilder& out, const std::string& part = {});

} // namespace rdmascope
