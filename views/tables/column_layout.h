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
    /// These columns hide, in this order, for as long as the others lack room. One that the user has asked for stays.
    void letGiveWay(const QStringList& titles) { givingWay_ = titles; }
    /// Those that are copied and saved: as many as a wide enough window would show.
    std::vector<int> wantedColumns() const;
    /// A tick for each column.
    void fillMenu(QMenu& menu);
    /// Back to the widths and columns that the table chooses itself.
    void forgetChoices();

private:
    bool isWanted(const ColumnInfo& column) const;
    int leastWidthOf(int column) const;
    std::vector<int> columnsWithRoom() const;
    void fit();
    void shareOutRoom();
    void remember();

    PagedView& view_;
    QSettings& settings_;
    QString group_;
    std::vector<int> measured_;
    std::set<QString> irrelevant_;
    QStringList givingWay_;
    QVariantMap chosenWidths_;
    QVariantMap chosenColumns_;
    bool fitting_ = false;
    bool isFitStale_ = false;
};

} // namespace rdmascope
