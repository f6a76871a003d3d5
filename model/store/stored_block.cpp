#include "model/store/stored_block.h"

#include "model/events/errors.h"

#include <array>
#include <cstring>
#include <fmt/format.h>

namespace rdmascope {
namespace {

constexpr std::size_t longestCode = 10;

/// Writes a zero byte for NULL, and otherwise the zigzag difference from the last value, plus one.
class ColumnEncoder {
public:
    ColumnSummary encode(const char* first, std::size_t rows, std::size_t stride) {
        Cell least = std::numeric_limits<Cell>::max();
        Cell most = nullCell;
        std::uint32_t nulls = 0;
        std::uint64_t previous = 0;
        unsigned char* out = bytes_.data();
        for (std::size_t row = 0; row < rows; ++row) {
            Cell cell = 0;
            std::memcpy(&cell, first + row * stride, sizeof cell);
            if (cell == nullCell) {
                ++nulls;
                *out++ = 0;
                continue;
            }
            least = std::min(least, cell);
            most = std::max(most, cell);
            const std::uint64_t difference = static_cast<std::uint64_t>(cell) - previous;
            previous = static_cast<std::uint64_t>(cell);
            std::uint64_t code = ((difference << 1) ^ (0 - (difference >> 63))) + 1;
            if (code == 0) [[unlikely]]
                *out++ = 0x80; // The one code that wraps is written long, to tell it from NULL.
            for (; code >= 0x80; code >>= 7)
                *out++ = static_cast<unsigned char>(code | 0x80);
            *out++ = static_cast<unsigned char>(code);
        }
        size_ = static_cast<std::size_t>(out - bytes_.data());
        return {nulls == rows ? nullCell : least, most, 0, nulls};
    }

    std::string_view bytes() const { return {reinterpret_cast<const char*>(bytes_.data()), size_}; }

private:
    std::array<unsigned char, blockRows * longestCode> bytes_;
    std::size_t size_ = 0;
};

bool isConstant(const char* first, std::size_t rows, std::size_t stride) {
    for (std::size_t row = 1; row < rows; ++row)
        if (std::memcmp(first, first + row * stride, sizeof(Cell)) != 0)
            return false;
    return true;
}

/// False if the bytes run out, or a value lies outside the bounds that were checked when the file was opened.
bool decodeColumn(const std::string& bytes, const ColumnSummary& summary, std::vector<Cell>& cells) {
    // The string's terminator ends any code, so one check for each cell is enough.
    const auto* in = reinterpret_cast<const unsigned char*>(bytes.c_str());
    const unsigned char* const end = in + bytes.size();
    std::uint64_t value = 0;
    for (Cell& cell : cells) {
        if (in >= end)
            return false;
        std::uint64_t code = *in++;
        if (code == 0) {
            if (summary.nulls == 0)
                return false;
            cell = nullCell;
            continue;
        }
        if (code >= 0x80) {
            code &= 0x7f;
            unsigned shift = 7;
            do {
                code |= std::uint64_t{*in & 0x7fU} << (shift & 63);
                shift += 7;
            } while (*in++ >= 0x80);
        }
        --code;
        value += (code >> 1) ^ (0 - (code & 1));
        cell = static_cast<Cell>(value);
        if (cell < summary.least || cell > summary.most)
            return false;
    }
    return true;
}

} // namespace

StoredBlock packBlock(const void* data, std::size_t rows, std::size_t width, const std::shared_ptr<BlobSpool>& spool) {
    StoredBlock block{rows};
    ColumnEncoder encoder;
    std::string packed;
    const std::size_t stride = width * sizeof(Cell);
    for (std::size_t cell = 0; cell < width; ++cell) {
        const char* first = static_cast<const char*>(data) + cell * sizeof(Cell);
        const bool constant = isConstant(first, rows, stride);
        ColumnSummary summary = encoder.encode(first, constant ? 1 : rows, stride);
        if (constant) {
            summary.nulls *= static_cast<std::uint32_t>(rows);
        } else {
            const std::size_t before = packed.size();
            compressInto(packed, encoder.bytes());
            summary.packedSize = static_cast<std::uint32_t>(packed.size() - before);
        }
        block.columns.push_back(summary);
    }
    block.cells = keepBlob(std::move(packed), spool);
    return block;
}

std::vector<Cell> unpackColumn(const StoredBlock& block, std::size_t cell) {
    const ColumnSummary& summary = block.columns[cell];
    std::vector<Cell> cells(block.rows, summary.least);
    if (summary.packedSize == 0)
        return cells;
    std::size_t offset = 0;
    for (std::size_t earlier = 0; earlier < cell; ++earlier)
        offset += block.columns[earlier].packedSize;
    if (!decodeColumn(block.cells.expand(offset, summary.packedSize), summary, cells))
        throw FileError(fmt::format("{} is damaged: block {} does not hold what its index says.",
                                    block.cells.source->name(), block.cells.id));
    return cells;
}

void unpackRows(const StoredBlock& block, void* data) {
    const std::size_t width = block.columns.size();
    for (std::size_t cell = 0; cell < width; ++cell) {
        const std::vector<Cell> cells = unpackColumn(block, cell);
        for (std::size_t row = 0; row < block.rows; ++row)
            std::memcpy(static_cast<char*>(data) + (row * width + cell) * sizeof(Cell), &cells[row], sizeof(Cell));
    }
}

} // namespace rdmascope
