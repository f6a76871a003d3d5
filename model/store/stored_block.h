#pragma once

#include "model/store/blob.h"
#include "model/store/column_codec.h"

namespace rdmascope {

inline constexpr std::size_t blockRows = 4096;

/// Consecutive rows, column by column.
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
