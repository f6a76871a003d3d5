#include "views/tables/column_layout.h"

#include "views/frame/labels.h"

#include <QApplication>
#include <QHeaderView>
#include <QMenu>
#include <QScopedValueRollback>

#include <numeric>

namespace rdmascope {
namespace {

/// A time, an address or a procedure's name stays whole.
constexpr int narrowestCut = 130;
constexpr int widestWhenScrolling = 240;

/// Cuts the widest of the chosen columns, no further than the floor, until all fit the room.
void cutWidest(std::vector<int>& widths, const std::vector<bool>& chosen, int room, int floor) {
    const auto capped = [&](int cap, std::size_t column) {
        return chosen[column] ? std::min(widths[column], cap) : widths[column];
    };
    const auto totalAt = [&](int cap) {
        int total = 0;
        for (std::size_t column = 0; column < widths.size(); ++column)
            total += capped(cap, column);
        return total;
    };
    int cap = std::max(room, floor);
    while (cap > floor && totalAt(cap) > room)
        --cap;
    for (std::size_t column = 0; column < widths.size(); ++column)
        widths[column] = capped(cap, column);
}

} // namespace

ColumnLayout::ColumnLayout(PagedView& view, QSettings& settings, const QString& name)
    : view_(view), settings_(settings), group_("tables/" + name + '/'),
      chosenWidths_(settings.value(group_ + "widths").toMap()),
      chosenColumns_(settings.value(group_ + "columns").toMap()) {
    connect(&view, &PagedView::resized, this, &ColumnLayout::measure);
    connect(view.scrollBar(), &QScrollBar::valueChanged, this, &ColumnLayout::measure);
    connect(view.horizontalHeader(), &QHeaderView::sectionResized, this, [this](int column, int, int width) {
        if (fitting_ || !(QApplication::mouseButtons() & Qt::LeftButton) || !view_.horizontalHeader()->underMouse())
            return;
        chosenWidths_[view_.table().columns()[column].title] = width;
        remember();
        fit();
    });
}

void ColumnLayout::reset() {
    measured_.clear();
    measure();
}

void ColumnLayout::measure() {
    const TableModel& model = view_.table();
    measured_.resize(model.columns().size());
    const int first = static_cast<int>(view_.top() - model.offset());
    const int end = std::min(model.rowCount(), first + view_.linesInSight() + 1);
    for (const int column : shownColumns()) {
        const QString title = model.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        int& width = measured_[column];
        width = std::max(width, view_.fontMetrics().horizontalAdvance(title) + 18);
        for (int row = first; row < end; ++row)
            width = std::max(width, view_.delegate().naturalWidth(model.index(row, column)));
    }
    fit();
}

void ColumnLayout::fit() {
    const QScopedValueRollback guard(fitting_, true);
    const std::vector<int> columns = shownColumns();
    std::vector<int> widths;
    std::vector<bool> stretches, automatic;
    for (const int column : columns) {
        const ColumnInfo& info = view_.table().columns()[column];
        automatic.push_back(!chosenWidths_.contains(info.title));
        stretches.push_back(automatic.back() && info.is(ColumnInfo::Stretch));
        widths.push_back(
            chosenWidths_.value(info.title, std::max(measured_[column], stretches.back() ? narrowestCut : 0)).toInt());
    }
    const int room = view_.viewport()->width();
    // A column that is spilled into is mostly empty, so it yields to the one before it.
    for (std::size_t at = 1; at < columns.size(); ++at)
        if (automatic[at] && view_.table().columns()[columns[at - 1]].is(ColumnInfo::Spills))
            widths[at] =
                std::min(widths[at], std::max(room / 3, room - std::reduce(widths.begin(), widths.end()) + widths[at]));
    const std::vector<int> uncut = widths;
    cutWidest(widths, stretches, room, narrowestCut);
    const bool scrolls = !columns.empty() && view_.table().columns()[columns[0]].is(ColumnInfo::Whole);
    cutWidest(widths, automatic, room, scrolls ? room / 2 : narrowestCut);
    const auto isTooWide = [&] { return !scrolls && std::reduce(widths.begin(), widths.end()) > room; };
    // A column of bars needs no more than its heading.
    for (std::size_t at = 0; at < columns.size() && isTooWide(); ++at)
        if (stretches[at])
            widths[at] = std::min(widths[at], measured_[columns[at]]);
    // If it has to scroll sideways all the same, it may as well be readable.
    if (isTooWide())
        cutWidest(widths = uncut, automatic, room, widestWhenScrolling);

    // Spare width first gives every column some air, and then goes to those that stretch.
    int spare = std::max(0, room - std::reduce(widths.begin(), widths.end()));
    const int air = widths.empty() ? 0 : std::min(14, spare / static_cast<int>(2 * widths.size()));
    for (std::size_t at = 0; at < widths.size(); ++at) {
        widths[at] += automatic[at] ? air : 0;
        spare -= automatic[at] ? air : 0;
    }
    if (std::ranges::count(stretches, true) == 0)
        stretches = automatic;
    auto takers = static_cast<int>(std::ranges::count(stretches, true));
    for (int column = 0; column < view_.table().columnCount(); ++column)
        view_.setColumnHidden(column, !shown(view_.table().columns()[column]));
    for (std::size_t at = 0; at < widths.size(); ++at) {
        const int share = stretches[at] ? spare / takers-- : 0;
        spare -= share;
        view_.setColumnWidth(columns[at], widths[at] + share);
    }
}

bool ColumnLayout::shown(const ColumnInfo& column) const {
    return chosenColumns_.value(column.title, !column.is(ColumnInfo::Optional) && !irrelevant_.contains(column.title))
        .toBool();
}

void ColumnLayout::setRelevant(const QString& title, bool relevant) {
    if (relevant ? irrelevant_.erase(title) > 0 : irrelevant_.insert(title).second)
        measure();
}

std::vector<int> ColumnLayout::shownColumns() const {
    std::vector<int> columns;
    for (int column = 0; column < view_.table().columnCount(); ++column)
        if (shown(view_.table().columns()[column]))
            columns.push_back(column);
    return columns;
}

void ColumnLayout::fillMenu(QMenu& menu) {
    const bool lastOne = shownColumns().size() == 1;
    for (const ColumnInfo& column : view_.table().columns()) {
        QAction* action = menu.addAction(plainCaption(column.title), this, [this, title = column.title](bool wanted) {
            chosenColumns_[title] = wanted;
            remember();
            measure();
        });
        action->setCheckable(true);
        action->setChecked(shown(column));
        action->setEnabled(!lastOne || !shown(column));
    }
    menu.addSeparator();
    menu.addAction("Reset the columns", this, [this] {
        chosenColumns_.clear();
        chosenWidths_.clear();
        remember();
        reset();
    });
}

void ColumnLayout::remember() {
    settings_.setValue(group_ + "widths", chosenWidths_);
    settings_.setValue(group_ + "columns", chosenColumns_);
}

} // namespace rdmascope
