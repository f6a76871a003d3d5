#pragma once

#include <string>

namespace rdmascope {

/// Turns a spooled stream into a trace.dat of version 6, which every release of trace-cmd and KernelShark reads.
/// Memory use does not grow with the recording. Throws FileError, which calls the output `name`.
void writeTraceDat(int spool, int output, const std::string& name);

} // namespace rdmascope
