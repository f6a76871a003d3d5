#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace rdmascope {

/// A stretch of a line, in bytes.
struct TextSpan {
    std::size_t offset = 0;
    std::size_t length = 0;
};

/// One of the four rows in which mlx5 dumps a failed completion. Only the last holds what the accessors read.
struct CqeRow {
    std::array<std::uint8_t, 16> bytes{};
    std::array<std::size_t, 16> offsets{}; ///< Of each byte's two digits in the line.
    std::optional<int> number;             ///< From 0 to 3, if the row is labelled with its offset.

    std::int64_t vendorError() const { return bytes[6]; }
    std::int64_t syndrome() const { return bytes[7]; }
    std::int64_t opcode() const { return bytes[8]; }
    std::int64_t qpn() const { return bytes[9] << 16 | bytes[10] << 8 | bytes[11]; }
    bool isSendError() const { return bytes[15] >> 4 == 0xd; }
    bool isReceiveError() const { return bytes[15] >> 4 == 0xe; }

    TextSpan vendorErrorSpan() const { return {offsets[6], 2}; }
    TextSpan syndromeSpan() const { return {offsets[7], 2}; }
    TextSpan qpnSpan() const { return {offsets[9], offsets[11] + 2 - offsets[9]}; }
};

/// Reads the sixteen bytes that end a line, written singly or as four words.
std::optional<CqeRow> parseCqeRow(std::string_view line);

} // namespace rdmascope
