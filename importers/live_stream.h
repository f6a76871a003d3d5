#pragma once

#include "importers/byte_stream.h"

#include <functional>

namespace rdmascope {

/// Opens a path, or standard input for "-", to be read as it arrives: a pipe gives what it has without waiting for
/// more. `beforeWaiting` is called before each read that may block. Compressed input is read whole and unpacked.
std::unique_ptr<ByteStream> openLiveStream(const std::string& path, std::function<void()> beforeWaiting);

} // namespace rdmascope
