#pragma once

#include "model/store/blob.h"
#include "model/store/schema.h"

namespace rdmascope {

inline constexpr std::size_t blockRows = 4096;

/// What is known of a column without reading it. Both bounds are nullCell if every cell is.
struct ColumnSummary {
    Cell least = nullCell;
    Cell most = nullCell;
    std::uint32_t packedSize = 0; ///< Zero if all cells are equal.
    std::uint32_t nulls = 0;

    bool mayHold(Cell cell) const { return cell == nullCell ? nulls > 0 : cell >= least && cell <= most; }
};

/// Consecutive rows, column by column: differences as variable-length integers, then zstd.
struct StoredBlock {
    std::size_t rows = 0;
    std::vector<ColumnSummary> columns;
    Blob cells;
    Blob payloads; ///< Only in the events table.
};

/// Every block but the last has blockRows rows.
struct StoredTable {
    std::vector<std::shared_ptr<const StoredBlock>> blocks;

    std::int64_t size() const {
        return blocks.empty() ? 0 : static_cast<std::int64_t>((blocks.size() - 1) * blockRows + blocks.back()->rows);
    }
};

/// `data` holds `rows` structs of `width` cells each.
StoredBlock packBlock(const void* data, std::size_t rows, std::size_t width, const std::shared_ptr<BlobSpool>& spool);
std::vector<Cell> unpackColumn(const StoredBlock& block, std::size_t cell);
/// The inverse of packBlock.
void unpackRows(const StoredBlock& block, void* data);

} // namespace rdmascope
