#pragma once

#include "views/tables/outline.h"

#include <QAbstractTableModel>

#include <unordered_map>

namespace rdmascope {

/// One page of an outline. Qt's views keep a record for every row, which a hundred million rows cannot afford.
class TableModel : public QAbstractTableModel {
public:
    static constexpr int pageSize = 20'000;

    using QAbstractTableModel::QAbstractTableModel;

    /// Gets the message when a line cannot be read, perhaps while painting.
    std::function<void(const QString&)> onDamage;

    const std::vector<ColumnInfo>& columns() const { return columns_; }
    void setColumns(std::vector<ColumnInfo> columns);
    const Outline& outline() const { return outline_; }
    void setOutline(Outline outline);
    /// The outline's index of row 0.
    std::int64_t offset() const { return offset_; }
    void setOffset(std::int64_t offset);
    /// Negative for the rows' own order.
    int sortColumn() const { return sortColumn_; }
    bool isDescending() const { return descending_; }
    void setSortMark(int column, bool descending);

    /// Valid until the next call.
    const TableLine& line(int row) const;
    const TableCell& cell(const QModelIndex& index) const;

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : rowCount_; }
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void announceNewLines();

    std::vector<ColumnInfo> columns_;
    Outline outline_;
    std::int64_t offset_ = 0;
    int rowCount_ = 0;
    int sortColumn_ = -1;
    bool descending_ = false;
    const TableCell blank_{};
    mutable std::unordered_map<int, TableLine> cache_;
};

} // namespace rdmascope
