#include "views/timeline/timeline_plot.h"

#include "views/timeline/scene_painter.h"

namespace rdmascope {
namespace {

/// Draws only when the plot is exported.
class PaintedLayerable : public QCPLayerable {
public:
    PaintedLayerable(QCustomPlot* plot, std::function<void(QPainter&)> paint)
        : QCPLayerable(plot, "main"), paint_(std::move(paint)) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
    void draw(QCPPainter* painter) override {
        if (painter->modes().testFlag(QCPPainter::pmNoCaching))
            paint_(*painter);
    }

private:
    std::function<void(QPainter&)> paint_;
};

} // namespace

TimelinePlot::TimelinePlot(Workspace& workspace, LiveScene& live, Drawing& drawing, TimelineInput& input)
    : Plot(workspace, "Timeline"), live_(live), drawing_(drawing), input_(input) {
    plotLayout()->clear();
    layer("overlay")->setMode(QCPLayer::lmLogical); // Spares a buffer.
    setAttribute(Qt::WA_OpaquePaintEvent);
    // The plot owns it.
    new PaintedLayerable(this, [this](QPainter& painter) { paintLanes(painter); });
    connect(this, &QCustomPlot::afterLayout, this, [this] { isFrameStale_ = true; });
    input.attachTo(*this);
}

void TimelinePlot::paintLanes(QPainter& painter) {
    paintWith(painter, [&](Canvas& canvas) {
        paintScene(canvas, live_.scene(), drawing_);
        input_.paintNotes(canvas);
    });
}

void TimelinePlot::renderFrame() {
    isFrameStale_ = false;
    if (const QSize pixels = size() * devicePixelRatioF(); frame_.size() != pixels)
        frame_ = QPixmap(pixels);
    frame_.setDevicePixelRatio(devicePixelRatioF());
    frame_.fill(theme().background());
    QPainter painter(&frame_);
    paintLanes(painter);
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

void TimelinePlot::paintEvent(QPaintEvent*) {
    if (isFrameStale_ || frame_.devicePixelRatio() != devicePixelRatioF())
        renderFrame();
    QPainter painter(this);
    painter.drawPixmap(0, 0, frame_);
    paintWith(painter, [this](Canvas& canvas) { input_.paintOverlay(canvas); });
}

void TimelinePlot::redraw() {
    if (std::exchange(isRedrawDue_, true))
        return;
    workspace().jobs().postpone(this, [this] {
        isRedrawDue_ = false;
        renderFrame();
        update();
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
