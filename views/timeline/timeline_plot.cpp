#include "views/timeline/timeline_plot.h"

#include "views/timeline/scene_painter.h"

namespace rdmascope {
namespace {

class PaintedLayerable : public QCPLayerable {
public:
    PaintedLayerable(QCustomPlot* plot, std::function<void(QPainter&)> paint)
        : QCPLayerable(plot, "main"), paint_(std::move(paint)) {}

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
    // A second buffer would be cleared and blended for every frame, which takes as long as drawing the lanes.
    layer("overlay")->setMode(QCPLayer::lmLogical);
    // The plot owns it.
    new PaintedLayerable(this, [this, &drawing](QPainter& painter) {
        paintWith(painter, [&](Canvas& canvas) {
            paintScene(canvas, live_.scene(), drawing);
            input_.paintNotes(canvas);
        });
    });
    input.attachTo(*this);
}

void TimelinePlot::paintWith(QPainter& painter, const std::function<void(Canvas&)>& paint) {
    if (!live_.isReady())
        return;
    try {
        Canvas canvas(painter, theme(), font(), labels_);
        paint(canvas);
    } catch (const FileError& error) {
        if (!std::exchange(hasReportedDamage_, true))
            workspace().showError(error.what());
    }
}

void TimelinePlot::paintEvent(QPaintEvent* event) {
    Plot::paintEvent(event);
    QPainter painter(this);
    paintWith(painter, [this](Canvas& canvas) { input_.paintOverlay(canvas); });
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
        update();
}

void TimelinePlot::resizeEvent(QResizeEvent* event) {
    live_.resize(size());
    Plot::resizeEvent(event);
}

} // namespace rdmascope
