#pragma once

#include "importers/tracedat/container.h"

namespace rdmascope {

/// Reads what follows the page size in a version 7 file, where a chain of options points to the sections.
/// If the chain is broken, as it is in any cut file, the sections are found by walking from one to the next.
void readVersion7(ByteReader& reader, Container& container);

} // namespace rdmascope
