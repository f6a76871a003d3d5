#pragma once

#include "views/tables/table_rows.h"

#include <map>

namespace rdmascope {

/// A table's rows with the children of the expanded ones between them. A "position" counts rows; an "index"
/// counts the lines shown. Copies are cheap, and may go to other threads.
class Outline {
public:
    Outline() = default;
    explicit Outline(std::shared_ptr<const TableRows> rows) : rows_(std::move(rows)) {}

    const std::shared_ptr<const TableRows>& rows() const { return rows_; }
    std::int64_t size() const;
    TableLine line(std::int64_t index) const;
    /// The line of the object itself, or of the folded row that holds it.
    std::optional<std::int64_t> find(ObjectRef object) const;

    std::int64_t indexOf(std::int64_t position) const;
    /// The row that a line is, or is a child of.
    std::int64_t positionOf(std::int64_t index) const;
    bool expanded(std::int64_t position) const { return children_.contains(position); }
    void expand(std::int64_t position, std::vector<TableLine> children);
    void fold(std::int64_t position) { children_.erase(position); }

private:
    std::shared_ptr<const TableRows> rows_;
    std::map<std::int64_t, std::shared_ptr<const std::vector<TableLine>>> children_;
};

} // namespace rdmascope
