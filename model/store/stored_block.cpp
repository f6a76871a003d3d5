#include "model/store/stored_block.h"

#include "model/events/errors.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>

namespace rdmascope {
namespace {

constexpr std::size_t longestCode = 10;

/// Seven bits a byte, lowest first, with the top bit set in all but the last. It writes up to longestCode bytes.
[[gnu::always_inline]] inline unsigned char* putCode(unsigned char* out, std::uint64_t code) {
    if (std::endian::native != std::endian::little || code == 0 || code >> 56 != 0) [[unlikely]] {
        if (code == 0)
            *out++ = 0x80; // The one code that wraps is written long, to tell it from NULL.
        for (; code >= 0x80; code >>= 7)
            *out++ = static_cast<unsigned char>(code | 0x80);
        *out++ = static_cast<unsigned char>(code);
        return out;
    }
    // Lengths vary at random, so spreading the bits without a branch is much faster than the loop.
    const int extraBytes = (static_cast<int>(std::bit_width(code)) - 1) * 37 >> 8;
    code = (code & 0x000000000fffffff) | (code & 0x00fffffff0000000) << 4;
    code = (code & 0x00003fff00003fff) | (code & 0x0fffc0000fffc000) << 2;
    code = (code & 0x007f007f007f007f) | (code & 0x3f803f803f803f80) << 1;
    code |= 0x8080808080808080 & ((std::uint64_t{1} << 8 * extraBytes) - 1);
    std::memcpy(out, &code, sizeof code);
    return out + extraBytes + 1;
}

/// Writes a zero byte for NULL, and otherwise the zigzag difference from the last value, plus one.
class ColumnEncoder {
public:
    explicit ColumnEncoder(unsigned char* room) : start_(room), out_(room) {}

    void add(const char* first, std::size_t rows, std::size_t stride) {
        const auto cellAt = [&](std::size_t row) {
            Cell cell = 0;
            std::memcpy(&cell, first + row * stride, sizeof cell);
            return cell;
        };
        // Working on a copy keeps the state in registers, although the output may alias anything.
        ColumnEncoder state = *this;
        std::size_t same = 1;
        while (same < rows && cellAt(same) == cellAt(0))
            ++same;
        state.addRun(cellAt(0), same);
        for (std::size_t row = same; row < rows; ++row)
            state.addOne(cellAt(row));
        *this = state;
    }

    ColumnSummary summary() const { return {most_ == nullCell ? nullCell : least_, most_, 0, nulls_}; }
    bool isConstant() const { return most_ == nullCell || (least_ == most_ && nulls_ == 0); }
    std::string_view bytes() const {
        return {reinterpret_cast<const char*>(start_), static_cast<std::size_t>(out_ - start_)};
    }

private:
    [[gnu::always_inline]] void addOne(Cell cell) {
        if (cell == nullCell) {
            ++nulls_;
            *out_++ = 0;
            return;
        }
        least_ = std::min(least_, cell);
        most_ = std::max(most_, cell);
        const std::uint64_t difference = static_cast<std::uint64_t>(cell) - previous_;
        previous_ = static_cast<std::uint64_t>(cell);
        out_ = putCode(out_, ((difference << 1) ^ (0 - (difference >> 63))) + 1);
    }

    [[gnu::always_inline]] void addRun(Cell cell, std::size_t count) {
        addOne(cell);
        out_ = std::fill_n(out_, count - 1, cell == nullCell ? 0 : 1);
        nulls_ += cell == nullCell ? static_cast<std::uint32_t>(count - 1) : 0;
    }

    unsigned char* start_;
    unsigned char* out_;
    std::uint64_t previous_ = 0;
    Cell least_ = std::numeric_limits<Cell>::max();
    Cell most_ = nullCell;
    std::uint32_t nulls_ = 0;
};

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
    // Each column's room is a little more than it needs, so that they do not all start in one set of the cache.
    constexpr std::size_t columnRoom = blockRows * longestCode + 192;
    thread_local std::vector<unsigned char> room;
    room.resize(std::max(room.size(), width * columnRoom));
    std::vector<ColumnEncoder> encoders;
    encoders.reserve(width);
    for (std::size_t cell = 0; cell < width; ++cell)
        encoders.emplace_back(&room[cell * columnRoom]);
    // A few rows at a time stay in the cache while each of their columns is read.
    constexpr std::size_t tileRows = 64;
    const std::size_t stride = width * sizeof(Cell);
    for (std::size_t row = 0; row < rows; row += tileRows)
        for (std::size_t cell = 0; cell < width; ++cell)
            encoders[cell].add(static_cast<const char*>(data) + row * stride + cell * sizeof(Cell),
                               std::min(tileRows, rows - row), stride);

    StoredBlock block{rows};
    std::string packed;
    for (const ColumnEncoder& encoder : encoders) {
        const std::size_t before = packed.size();
        if (!encoder.isConstant())
            compressInto(packed, encoder.bytes());
        block.columns.push_back(encoder.summary());
        block.columns.back().packedSize = static_cast<std::uint32_t>(packed.size() - before);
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
