#pragma once

#include "importers/read_source.h"

namespace rdmascope {

/// Reads trace text, kernel logs or a mix of them, compressed or not, and repairs what mail and terminals did to them.
/// It works as readSource() does.
SourceRead readText(const InputFile& file, BatchBuilder& out, const std::string& part = {});

} // namespace rdmascope
