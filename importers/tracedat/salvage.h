#pragma once

#include "importers/tracedat/container.h"

// A version 7 file lists its CPUs' data at the very end, so a cut one has data but no list.
namespace rdmascope {

/// Finds the CPUs in a data section, the file's `ordinal`th, and adds them as a buffer. So are those that are lost.
void salvageBuffer(std::size_t ordinal, std::uint64_t start, std::uint64_t size, bool compressed, Container& container);

/// Adds a lost buffer for each instance that had events, but is not among the data sections found.
void markLostInstances(std::size_t sectionsFound, Container& container);

} // namespace rdmascope
