#include "model/store/column_cache.h"

namespace rdmascope {
namespace {

constexpr std::size_t cacheBytes = 48 << 20;

std::size_t footprint(const UnpackedColumn& column) {
    constexpr std::size_t bookkeeping = 1024;
    return column.cells.size() * sizeof(Cell) + column.bytes.size() + bookkeeping;
}

} // namespace

std::shared_ptr<const UnpackedColumn> ColumnCache::column(const BlockPointer& block, std::size_t cell) {
    const void* key = &block->columns[cell];
    auto known = find(key);
    return known ? known : keep(block, key, {unpackColumn(*block, cell)});
}

std::shared_ptr<const UnpackedColumn> ColumnCache::payloads(const BlockPointer& block, std::size_t sizeCell) {
    const void* key = &block->payloads;
    if (auto known = find(key))
        return known;
    UnpackedColumn unpacked{{0}, block->payloads.expand()};
    const auto sizes = column(block, sizeCell);
    for (const Cell size : sizes->cells) {
        if (size < 0 || size > std::ssize(unpacked.bytes) - unpacked.cells.back())
            block->payloads.fail("is shorter than its events");
        unpacked.cells.push_back(unpacked.cells.back() + size);
    }
    return keep(block, key, std::move(unpacked));
}

std::shared_ptr<const UnpackedColumn> ColumnCache::find(const void* key) {
    const std::lock_guard lock(mutex_);
    const auto known = entries_.find(key);
    if (known == entries_.end())
        return nullptr;
    if (known->second->block.expired()) {
        drop(known->second);
        return nullptr;
    }
    newestFirst_.splice(newestFirst_.begin(), newestFirst_, known->second);
    return known->second->column;
}

std::shared_ptr<const UnpackedColumn> ColumnCache::keep(const BlockPointer& block, const void* key,
                                                        UnpackedColumn column) {
    auto kept = std::make_shared<const UnpackedColumn>(std::move(column));
    const std::lock_guard lock(mutex_);
    if (entries_.contains(key))
        return kept;
    newestFirst_.push_front({block, key, kept});
    entries_[key] = newestFirst_.begin();
    bytes_ += footprint(*kept);
    while (bytes_ > cacheBytes)
        drop(std::prev(newestFirst_.end()));
    return kept;
}

void ColumnCache::drop(std::list<Entry>::iterator entry) {
    bytes_ -= footprint(*entry->column);
    entries_.erase(entry->key);
    newestFirst_.erase(entry);
}

} // namespace rdmascope
