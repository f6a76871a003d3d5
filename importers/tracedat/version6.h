#pragma once

#include "importers/tracedat/container.h"

namespace rdmascope {

/// Reads what follows the page size in a version 6 file, where each part comes straight after the last.
void readVersion6(ByteReader& reader, Container& container);

} // namespace rdmascope
