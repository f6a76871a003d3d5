#include "views/plots/histogram_view.h"

#include "model/events/format.h"
#include "views/frame/labels.h"
#include "views/frame/linked_text.h"
#include "views/plots/plot.h"
#include "views/plots/time_axis.h"

#include <QToolTip>

namespace rdmascope {
namespace {

double logPosition(Duration duration) {
    return static_cast<double>(std::max(duration, 50ns).count());
}

/// Labels 1, 2 and 5 where an axis spans too little for powers of ten alone.
class FineDurationTicker : public QCPAxisTicker {
    QVector<double> createTickVector(double, const QCPRange& range) override {
        const double decades = std::log10(range.upper / range.lower);
        const QVector<double> steps = decades <= 0.7   ? QVector<double>{1, 1.5, 2, 3, 5, 7}
                                      : decades <= 1.7 ? QVector<double>{1, 2, 5}
                                      : decades <= 2.7 ? QVector<double>{1, 3}
                                                       : QVector<double>{1};
        QVector<double> ticks;
        for (int power = 0; power <= 18; power += 1 + static_cast<int>(decades / 5.5))
            for (const double step : steps)
                ticks << step * std::pow(10, power);
        return ticks;
    }
    QString getTickLabel(double tick, const QLocale&, QChar, int) override {
        for (const auto& [size, unit] : {std::pair{1e9, " s"}, {1e6, " ms"}, {1e3, " µs"}})
            if (tick >= size * 0.999)
                return QString::number(tick / size) + unit;
        return QString::number(tick) + " ns";
    }
};

class HistogramPlot : public Plot {
public:
    HistogramPlot(Workspace& workspace, const LatencyHistogram& histogram)
        : Plot(workspace, "Histogram of " + qtText(histogram.title)), bars_(histogram.bars), total_(histogram.count) {
        setObjectName("histogram");
        setFixedHeight(112);
        setMouseTracking(true);
        axisRect()->setMinimumMargins({0, 6, 18, 0});
        xAxis->setScaleType(QCPAxis::stLogarithmic);
        xAxis->setTicker(QSharedPointer<FineDurationTicker>::create());
        xAxis->setRange(logPosition(bars_.front().from) / 1.3, logPosition(bars_.back().to) * 1.3);
        xAxis->grid()->setVisible(false);
        showCountsOn(yAxis);
        yAxis->ticker()->setTickCount(3);
        yAxis->setLabel("count");
        const auto tallest = static_cast<double>(std::ranges::max(bars_, {}, &LatencyHistogram::Bar::count).count);
        yAxis->setRange(0, std::max(tallest, 1.0) * 1.05);
        for (const LatencyHistogram::Bar& bar : bars_) {
            auto* box = boxes_.emplace_back(new QCPItemRect(this));
            // A lone outlier must show beside a bar of a million.
            const double height = bar.count == 0 ? 0 : std::max(static_cast<double>(bar.count), tallest / 30);
            box->topLeft->setCoords(logPosition(bar.from), height);
            box->bottomRight->setCoords(logPosition(bar.to), 0);
            box->setVisible(bar.count > 0);
            box->setAntialiased(false);
            box->setPen(Qt::NoPen);
        }
        highlight(nullptr);
    }

protected:
    void mouseMoveEvent(QMouseEvent* event) override {
        const LatencyHistogram::Bar* bar = barAt(event->pos());
        setCursor(bar ? Qt::PointingHandCursor : Qt::ArrowCursor);
        highlight(bar);
        if (!bar)
            return QToolTip::hideText();
        const QString text = QString("%1 to %2: %3 (%4%)\nClick to filter to these")
                                 .arg(qtText(formatDuration(bar->from)), qtText(formatDuration(bar->to)),
                                      qtText(formatCount(bar->count)))
                                 .arg(100.0 * static_cast<double>(bar->count) / static_cast<double>(total_), 0, 'g', 3);
        QToolTip::showText(event->globalPosition().toPoint(), plainToolTip(text), this);
    }
    void leaveEvent(QEvent*) override { highlight(nullptr); }
    void mouseReleaseEvent(QMouseEvent* event) override {
        if (const LatencyHistogram::Bar* bar = barAt(event->pos()); bar && event->button() == Qt::LeftButton)
            workspace().follow(Link(bar->link));
    }

private:
    /// The whole column counts, since a bar may be only two pixels high.
    const LatencyHistogram::Bar* barAt(QPoint point) const {
        const double value = xAxis->pixelToCoord(point.x());
        for (const LatencyHistogram::Bar& bar : bars_)
            if (bar.count > 0 && value >= logPosition(bar.from) && value < logPosition(bar.to))
                return &bar;
        return nullptr;
    }

    void highlight(const LatencyHistogram::Bar* hovered) {
        for (std::size_t index = 0; index < bars_.size(); ++index)
            boxes_[index]->setBrush(&bars_[index] == hovered ? theme().text() : theme().color(Hue::Client));
        replot(rpQueuedReplot);
    }

    std::vector<LatencyHistogram::Bar> bars_;
    std::vector<QCPItemRect*> boxes_;
    std::int64_t total_;
};

LinkedText* figuresOfHistogram(Workspace& workspace, const LatencyHistogram& histogram) {
    Markup markup(workspace.theme());
    QString names;
    QString values;
    const auto add = [&](std::string_view name, Duration value, ObjectRef object = {}) {
        names += "<td>" + markup.toned(name, Tone::Muted) + "</td>";
        values += "<td style='white-space:nowrap'>" +
                  markup.linked(Markup::plain(formatDuration(value)), {object, object ? "timeline" : ""}) + "</td>";
    };
    add("min", histogram.min, histogram.fastest);
    add("median", histogram.median);
    add("p90", histogram.p90);
    add("p99", histogram.p99);
    add("max", histogram.max, histogram.slowest);
    auto* text = new LinkedText(workspace, "Percentiles");
    text->setContent("<table width='100%' cellspacing='0'><tr>" + names + "</tr><tr>" + values + "</tr></table>",
                     markup);
    return text;
}

} // namespace

QWidget* makeHistogramView(Workspace& workspace, const LatencyHistogram& histogram) {
    auto* view = new QWidget;
    auto* column = new QVBoxLayout(view);
    column->setContentsMargins(0, 0, 0, 4);
    column->setSpacing(3);

    column->addWidget(
        paragraph(qtText(histogram.title + " (" + formatCount(histogram.count) + ')'), TextStyle::Heading));
    if (!histogram.bars.empty()) {
        column->addWidget(new HistogramPlot(workspace, histogram));
        column->addWidget(figuresOfHistogram(workspace, histogram));
    }
    if (!histogram.leftOut.empty())
        column->addWidget(paragraph(qtText(histogram.leftOut), TextStyle::Muted));
    return view;
}

} // namespace rdmascope
