#pragma once

#include "model/store/column_cache.h"

#include <bit>
#include <utility>

namespace rdmascope {

/// One column of one block.
template <class Value> class Cells {
public:
    Cells() = default;
    explicit Cells(std::shared_ptr<const UnpackedColumn> column)
        : column_(std::move(column)), cells_(column_->cells.data()) {}

    Value operator[](std::size_t row) const { return std::bit_cast<Value>(cells_[row]); }
    explicit operator bool() const { return cells_ != nullptr; }

private:
    std::shared_ptr<const UnpackedColumn> column_;
    const Cell* cells_ = nullptr;
};

/// The least and greatest known value of a column in a block; both unknown if no value is known.
template <class Value> struct Bounds {
    Value least;
    Value most;
    bool hasUnknown;
};

/// Up to 4096 consecutive rows of any table. Bounds cost nothing; a column costs about 20 µs when first read.
/// It lasts as long as its Case.
class AnyBlock {
public:
    AnyBlock(const std::shared_ptr<const StoredBlock>& stored, std::size_t index, ColumnCache& cache)
        : stored_(&stored), firstKey_(static_cast<std::int64_t>(index * blockRows) + 1), cache_(&cache) {}

    std::size_t size() const { return (*stored_)->rows; }
    std::int64_t firstKey() const { return firstKey_; }
    const ColumnSummary& summary(std::size_t cell) const { return (*stored_)->columns[cell]; }
    template <class Value = Cell> Cells<Value> cells(std::size_t cell) const {
        return Cells<Value>(cache_->column(*stored_, cell));
    }
    const std::shared_ptr<const StoredBlock>& stored() const { return *stored_; }

private:
    const std::shared_ptr<const StoredBlock>* stored_;
    std::int64_t firstKey_;
    ColumnCache* cache_;
};

template <class Row> class Block : public AnyBlock {
public:
    explicit Block(const AnyBlock& block) : AnyBlock(block) {}

    Key<Row> key(std::size_t row) const { return Key<Row>(firstKey() + static_cast<std::int64_t>(row)); }
    template <class Value> Cells<Value> column(Value Row::*member) const { return cells<Value>(cellOf(member)); }
    template <class Value> Bounds<Value> bounds(Value Row::*member) const {
        const ColumnSummary& known = summary(cellOf(member));
        return {std::bit_cast<Value>(known.least), std::bit_cast<Value>(known.most), known.nulls > 0};
    }
    template <class Value> bool mayHold(Value Row::*member, std::type_identity_t<Value> value) const {
        return summary(cellOf(member)).mayHold(std::bit_cast<Cell>(value));
    }
    /// Calls `visit(Key<Row>, const Row&)` for some of its places. Only the listed members are filled in.
    template <class Visit, class... Values>
    void forEach(std::span<const std::uint16_t> places, Visit&& visit, Values Row::*... members) const {
        if (places.empty())
            return;
        [&](const Cells<Values>&... columns) {
            Row row;
            for (const std::size_t place : places) {
                ((row.*members = columns[place]), ...);
                visit(key(place), std::as_const(row));
            }
        }(column(members)...);
    }
    /// Every column of every row. It goes past the cache.
    std::vector<Row> rows() const {
        std::vector<Row> all(size());
        unpackRows(*stored(), all.data());
        return all;
    }
};

} // namespace rdmascope
