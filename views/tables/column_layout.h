#pragma once

#include "views/tables/paged_view.h"

#include <set>

namespace rdmascope {

/// Chooses which columns a table shows and how wide, so that they fit. The user's choices are remembered.
class ColumnLayout : public QObject {
public:
    ColumnLayout(PagedView& view, QSettings& settings, const QString& name);

    /// Forgets the widths measured so far.
    void reset();
    /// Widens the columns for the lines in sight.
    void measure();
    /// Hides a column that says nothing about this case, unless the user has asked for it.
    void setRelevant(const QString& title, bool relevant);
    std::vector<int> shownColumns() const;
    /// A tick for each column.
    void fillMenu(QMenu& menu);

private:
    bool shown(const ColumnInfo& column) const;
    void fit();
    void remember();

    PagedView& view_;
    QSettings& settings_;
    QString group_;
    std::vector<int> measured_;
    std::set<QString> irrelevant_;
    QVariantMap chosenWidths_;
    QVariantMap chosenColumns_;
    bool fitting_ = false;
};

} // namespace rdmascope
