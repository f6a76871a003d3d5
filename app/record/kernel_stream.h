#pragma once

namespace rdmascope {

/// The whole of the privileged helper: one request from standard input, its stream to standard output.
/// Returns the exit code.
int serveKernelStream();

} // namespace rdmascope
