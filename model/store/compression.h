#pragma once

#include <optional>
#include <string>

// The forms that stored bytes take. Each has a checksum, and its first byte tells which it is.
namespace rdmascope {

enum class Packing : char { Tiles = 'T', Lz4 = 'L' };

/// Appends the packing's letter, the bytes, and eight bytes of checksum.
void appendSealed(std::string& out, Packing packing, std::string_view bytes);
/// The bytes between those; nothing if they are of another packing, or damaged.
std::optional<std::string_view> unsealed(std::string_view sealed, Packing packing);

/// With zstd.
std::string compressed(std::string_view bytes);
/// With LZ4, which takes half the time and half as much room again.
std::string compressedQuickly(std::string_view bytes);
/// Undoes either; nothing if the bytes are damaged.
std::optional<std::string> decompressed(std::string_view packed);

} // namespace rdmascope
