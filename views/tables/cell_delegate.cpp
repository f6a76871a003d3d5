#include "views/tables/cell_delegate.h"

#include "views/frame/icons.h"
#include "views/frame/labels.h"

#include <QHelpEvent>
#include <QPainter>
#include <QTableView>
#include <QToolTip>

namespace rdmascope {
namespace {

constexpr int signWidth = 17;
constexpr int signSide = 13;
/// More than any cell can show, and quick to measure.
constexpr qsizetype longestDrawn = 500;

bool hasSign(const TableCell& cell) {
    return !cell.text.isEmpty() && (cell.tone == Tone::Warning || cell.tone == Tone::Error);
}

QString oneLine(const QString& text) {
    QString line = text.left(longestDrawn);
    for (QChar& letter : line)
        if (letter < u' ')
            letter = u' ';
    return line;
}

/// A few letters of an explanation say nothing, so it is then left out.
QString fitted(const QString& text, const QFontMetrics& metrics, int width) {
    constexpr qsizetype shortestSubject = 16;
    constexpr qsizetype shortestExplanation = 9;
    const QString cut = metrics.elidedText(text, Qt::ElideRight, width);
    const qsizetype colon = cut.lastIndexOf(": ");
    return cut != text && colon > shortestSubject && cut.size() - colon < shortestExplanation ? cut.left(colon) + " …"
                                                                                              : cut;
}

void paintSign(QPainter& painter, const QIcon& icon, int left, const QRect& cell) {
    icon.paint(&painter, QRect(left, cell.top() + (cell.height() - signSide + 1) / 2, signSide, signSide));
}

} // namespace

CellDelegate::CellDelegate(const Workspace& workspace, const TableModel& model, QObject* parent)
    : QAbstractItemDelegate(parent), workspace_(workspace), model_(model), folded_(themedIcon("folded")),
      expanded_(themedIcon("expanded")), warning_(toneIcon(workspace.theme(), Tone::Warning)),
      error_(toneIcon(workspace.theme(), Tone::Error)) {}

const QFont& CellDelegate::fontOf(const QModelIndex& index) const {
    return model_.columns()[index.column()].is(ColumnInfo::Monospace) ? monospace_ : font_;
}

bool CellDelegate::holdsOutline(int column) const {
    const auto& columns = model_.columns();
    const auto chosen =
        std::ranges::find_if(columns, [](const ColumnInfo& info) { return info.is(ColumnInfo::Outline); });
    return column == (chosen == columns.end() ? 0 : chosen - columns.begin());
}

int CellDelegate::indentation(const QModelIndex& index) const {
    if (!holdsOutline(index.column()))
        return 0;
    const TableLine& line = model_.line(index.row());
    return outlined_ || line.expandable ? signWidth + line.depth * signSide : 0;
}

int CellDelegate::rowHeight() const {
    return QFontMetrics(font_).height() + 8;
}

int CellDelegate::naturalWidth(const QModelIndex& index) const {
    const int indent = indentation(index);
    const TableCell& cell = model_.cell(index);
    const int text = cell.paint ? 0 : QFontMetrics(fontOf(index)).horizontalAdvance(oneLine(cell.text)) + 2;
    return indent + (hasSign(cell) ? signWidth : 0) + text + 2 * padding;
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem&, const QModelIndex& index) const {
    return {naturalWidth(index), rowHeight()};
}

bool CellDelegate::hitsTriangle(const QModelIndex& index, int x) const {
    return index.isValid() && model_.line(index.row()).expandable && x < padding + indentation(index) &&
           holdsOutline(index.column());
}

bool CellDelegate::hitsLink(const QModelIndex& index, int x, int cellWidth) const {
    if (!model_.cell(index).link)
        return false;
    const bool fromRight = model_.columns()[index.column()].is(ColumnInfo::Numeric);
    return (fromRight ? cellWidth - x : x) < naturalWidth(index);
}

void CellDelegate::paintBackground(QPainter& painter, const QStyleOptionViewItem& option,
                                   const QModelIndex& index) const {
    const Theme& theme = workspace_.theme();
    const ObjectRef object = model_.line(index.row()).object;
    const QRect& rect = option.rect;
    if (option.state & QStyle::State_Selected) {
        painter.fillRect(rect, theme.selected());
        const auto* view = qobject_cast<const QTableView*>(option.widget);
        if (view && view->currentIndex().row() == index.row()) {
            const QColor outline = view->hasFocus() ? theme.text() : theme.mutedText();
            painter.fillRect(rect.left(), rect.top(), rect.width(), 1, outline);
            painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, outline);
            // The cell that Space and the Menu key act on.
            if (view->hasFocus() && view->currentIndex() == index)
                painter.fillRect(rect.left(), rect.bottom() - 2, rect.width(), 3, outline);
        }
    } else if (object && (object == workspace_.selection() || workspace_.isRelative(object))) {
        painter.fillRect(rect, theme.related());
        if (rect.left() == 0)
            painter.fillRect(0, rect.top(), 3, rect.height(), theme.accent());
    }
}

bool CellDelegate::spills(const QModelIndex& index, const QTableView& view) const {
    return index.isValid() && model_.columns()[index.column()].is(ColumnInfo::Spills) &&
           index.column() + 1 < model_.columnCount() && !view.isColumnHidden(index.column()) &&
           !view.isColumnHidden(index.column() + 1);
}

// In each line, a cell that spills and the next share their room by need.
int CellDelegate::borderShift(const QModelIndex& left, const QTableView& view) const {
    constexpr int leastLeft = 100;
    constexpr int enoughRight = 290;
    const QModelIndex right = left.siblingAtColumn(left.column() + 1);
    const int leftWidth = view.columnWidth(left.column());
    const int rightWidth = view.columnWidth(right.column());
    if (model_.cell(right).text.isEmpty())
        return rightWidth;
    const int offered =
        std::max(leftWidth - naturalWidth(left), std::min(enoughRight - rightWidth, leftWidth - leastLeft));
    return -std::max(0, std::min(naturalWidth(right) - rightWidth, offered));
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    painter->save();
    painter->setClipRect(option.rect, Qt::IntersectClip);
    paintBackground(*painter, option, index);
    const auto* view = qobject_cast<const QTableView*>(option.widget);
    const QModelIndex before = index.siblingAtColumn(index.column() - 1);
    if (view && (spills(index, *view) || spills(before, *view))) {
        // Each of the two cells draws its own part of both texts.
        const QModelIndex left = spills(index, *view) ? index : before;
        const QModelIndex right = left.siblingAtColumn(left.column() + 1);
        const int shift = borderShift(left, *view);
        paintContent(*painter, view->visualRect(left).adjusted(0, 0, shift, 0), left);
        paintContent(*painter, view->visualRect(right).adjusted(shift, 0, 0, 0), right);
    } else {
        paintContent(*painter, option.rect, index);
    }
    painter->restore();
}

void CellDelegate::paintContent(QPainter& painter, const QRect& rect, const QModelIndex& index) const {
    const Theme& theme = workspace_.theme();
    QRect area = rect.adjusted(padding + indentation(index), 0, -padding, 0);
    if (model_.line(index.row()).expandable && holdsOutline(index.column())) {
        const Outline& outline = model_.outline();
        const bool open = outline.expanded(outline.positionOf(model_.offset() + index.row()));
        paintSign(painter, open ? expanded_ : folded_, area.left() - signWidth, area);
    }
    const TableCell& cell = model_.cell(index);
    painter.setFont(fontOf(index));
    painter.setPen(cell.link && !hasSign(cell) ? theme.accent() : theme.color(cell.tone));
    if (cell.paint) {
        cell.paint(painter, area, theme);
    } else {
        const int sign = hasSign(cell) ? signWidth : 0;
        const QFontMetrics metrics = painter.fontMetrics();
        const QString text = fitted(oneLine(cell.text), metrics, area.width() - sign);
        if (model_.columns()[index.column()].is(ColumnInfo::Numeric))
            area.setLeft(area.right() - metrics.horizontalAdvance(text) - sign);
        if (sign)
            paintSign(painter, cell.tone == Tone::Error ? error_ : warning_, area.left(), area);
        QFont font = painter.font();
        font.setUnderline(bool(cell.link));
        painter.setFont(font);
        painter.drawText(area.adjusted(sign, 0, padding, 0), Qt::AlignVCenter | Qt::TextSingleLine, text);
    }
}

bool CellDelegate::helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                             const QModelIndex& index) {
    if (!index.isValid() || event->type() != QEvent::ToolTip)
        return false;
    const bool cut = naturalWidth(index) > option.rect.width();
    const TableCell& cell = model_.cell(index);
    const QString text = ((cut ? cell.text + '\n' : QString()) + cell.toolTip).trimmed();
    QToolTip::showText(event->globalPos(), plainToolTip(text), view->viewport(), option.rect);
    return true;
}

} // namespace rdmascope
