#include "views/timeline/timeline_plot.h"

#include "views/timeline/scene_painter.h"

namespace rdmascope {
namespace {

class PaintedLayerable : public QCPLayerable {
public:
    PaintedLayerable(QCustomPlot* plot, const QString& layer, std::function<void(QPainter&)> paint)
        : QCPLayerable(plot, layer), paint_(std::move(paint)) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
    void draw(QCPPainter* painter) override { paint_(*painter); }

private:
    std::function<void(QPainter&)> paint_;
};

} // namespace

TimelinePlot::TimelinePlot(Workspace& workspace, LiveScene& live, Drawing& drawing, TimelineInput& input)
    : Plot(workspace, "Timeline"), live_(live), input_(input) {
    plotLayout()->clear();
    addLayerable("main", [this, &drawing](Canvas& canvas) { paintScene(canvas, live_.scene(), drawing); });
    addLayerable("overlay", [this](Canvas& canvas) { input_.paintOverlay(canvas); });
    input.attachTo(*this);
}

void TimelinePlot::addLayerable(const QString& layer, std::function<void(Canvas&)> paint) {
    // The plot owns it.
    new PaintedLayerable(this, layer, [this, paint = std::move(paint)](QPainter& painter) {
        if (!live_.isReady())
            return;
        try {
            Canvas canvas(painter, theme(), font(), labels_);
            paint(canvas);
        } catch (const FileError& error) {
            if (!std::exchange(hasReportedDamage_, true))
                workspace().showError(error.what());
        }
    });
}

void TimelinePlot::redraw() {
    if (std::exchange(isRedrawDue_, true))
        return;
    workspace().jobs().postpone(this, [this] {
        isRedrawDue_ = false;
        replot(rpQueuedRefresh);
    });
}

void TimelinePlot::redrawOverlay() {
    if (!isRedrawDue_)
        layer("overlay")->replot();
}

void TimelinePlot::resizeEvent(QResizeEvent* event) {
    live_.resize(size());
    Plot::resizeEvent(event);
}

} // namespace rdmascope
