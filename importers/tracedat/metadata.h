#pragma once

#include "importers/tracedat/container.h"

#include <array>

// The parts that versions 6 and 7 of trace.dat write alike.
namespace rdmascope {

/// In the order of version 6.
inline constexpr std::array metadataSections{PartId::HeaderInfo,    PartId::FtraceFormats, PartId::EventFormats,
                                             PartId::KernelSymbols, PartId::PrintkFormats, PartId::TaskNames};

void readMetadataSection(PartId id, ByteReader& reader, Container& container);

/// Takes in an option that describes the recording. An unknown one is skipped; a damaged one gives a warning.
void readOption(PartId id, ByteReader option, Container& container);

/// The clock in brackets, in the text of `trace_clock`.
std::string selectedClock(std::string_view clocks);

} // namespace rdmascope
