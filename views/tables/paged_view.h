#pragma once

#include "views/tables/cell_delegate.h"

#include <QTableView>

namespace rdmascope {

/// Shows an outline of any length by moving the model's page under a scroll bar that spans it all.
/// Its indexes are the outline's.
class PagedView : public QTableView {
    Q_OBJECT
public:
    explicit PagedView(const Workspace& workspace);

    TableModel& table() { return model_; }
    const TableModel& table() const { return model_; }
    CellDelegate& delegate() { return *delegate_; }
    const CellDelegate& delegate() const { return *delegate_; }
    /// To be laid out beside the view.
    QScrollBar* scrollBar() const { return bar_; }

    void setOutline(Outline outline);
    std::int64_t top() const { return model_.offset() + verticalScrollBar()->value(); }
    void setTop(std::int64_t index);
    /// How many whole lines fit from top() on.
    int linesInSight() const;
    bool isInSight(std::int64_t index) const { return index >= top() && index < top() + linesInSight(); }
    /// Follows a change of the columns: lines that wrap get their heights, and the current one stays in sight.
    void rewrap();
    /// Scrolls the line as near as can be to so many pixels from the top, and no lower.
    void putAt(std::int64_t index, int y);
    /// Scrolls only if the line is out of sight.
    void bringIntoSight(std::int64_t index);

    std::optional<std::int64_t> current() const { return current_; }
    /// Marks a line without scrolling, and without emitting chosen().
    void setCurrent(std::optional<std::int64_t> index);
    std::vector<std::int64_t> selectedLines() const;

signals:
    /// The user went to another line.
    void chosen(std::int64_t index);
    void opened(std::int64_t index);
    void expansionAsked(std::int64_t index, bool expanded);
    void linkClicked(const Link& link);
    void copyAsked();
    void resized();

protected:
    void currentChanged(const QModelIndex& now, const QModelIndex& before) override;
    void updateGeometries() override;
    void resizeEvent(QResizeEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void goTo(std::int64_t index);
    void markCurrent();
    void updateBar();
    void fitHeightsNear(int row);
    bool isExpanded(std::int64_t index) const;
    bool pressOnControl(const QPoint& point, bool followLinks);

    TableModel model_;
    CellDelegate* delegate_;
    QScrollBar* bar_ = new QScrollBar(Qt::Vertical);
    std::optional<std::int64_t> current_;
    bool adjusting_ = false;
};

} // namespace rdmascope
