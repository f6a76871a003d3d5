#include "views/memory/use_bar.h"

#include "model/listings/matching_rows.h"

#include <QPainter>

namespace rdmascope {
namespace {

class UseBar {
public:
    UseBar(const QRect& cell, TimeRange range) : cell_(cell), range_(range) {}

    double pixel(Time time) const { return cell_.left() + std::round(shareOf(range_, time) * (cell_.width() - 2)); }

    QRectF stretch(Time from, Time until, double height) const {
        return {pixel(from), cell_.center().y() + 1 - height / 2, std::max(pixel(until) - pixel(from), 2.0), height};
    }

    void paint(QPainter& painter, const UseSteps& use, const QColor& color) const {
        constexpr double height = 10;
        const QRectF whole = stretch(use.mapped, use.ended, height);
        if (whole.width() < 8)
            return painter.fillRect(whole, color);
        painter.fillRect(stretch(use.mapped, use.ended, 2), color);
        const Time closing = use.invalidating.valueOr(use.invalid.valueOr(use.ended));
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        if (use.registered)
            painter.drawRoundedRect(stretch(use.registered, closing, height), 3, 3);
        if (use.isRemote) {
            painter.drawEllipse(QPointF(std::min(pixel(closing), whole.right() - 2), whole.bottom() + 3), 2, 2);
        } else if (use.invalidating) {
            painter.setPen(color);
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(
                stretch(closing, use.invalid.valueOr(use.ended), height).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
        }
    }

private:
    QRect cell_;
    TimeRange range_;
};

} // namespace

void paintUses(QPainter& painter, const QRect& cell, const Theme& theme, TimeRange range,
               std::span<const UseSteps> uses, Key<MrUse> selected) {
    if (!range.start || !range.end)
        return;
    const UseBar bar(cell, range);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const bool anomalies : {false, true}) {
        double covered = -1;
        for (const UseSteps& use : uses) {
            if (use.isAnomaly != anomalies || !use.mapped || bar.pixel(use.ended) <= covered)
                continue;
            covered = bar.pixel(use.ended);
            bar.paint(painter, use, theme.color(anomalies ? Hue::Error : Hue::Memory));
        }
    }
    if (const auto use = std::ranges::find(uses, selected, &UseSteps::key); use != uses.end()) {
        painter.setPen(QPen(theme.text(), 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(bar.stretch(use->mapped, use->ended, 14).adjusted(-2, 0, 2, 0));
    }
}

QString useBarLegend() {
    return "Thin: mapped. Solid: registered, so the server can reach it. Hollow: being invalidated.\n"
           "A dot marks an invalidation by the server's reply.";
}

} // namespace rdmascope
