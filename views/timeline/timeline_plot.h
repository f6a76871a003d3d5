#pragma once

#include "views/plots/plot.h"
#include "views/timeline/timeline_input.h"

namespace rdmascope {

/// The widget that shows a scene. A folded axis is not linear, so it has none of the plot's axes.
/// Whatever follows the pointer is drawn over the last frame.
class TimelinePlot : public Plot {
public:
    TimelinePlot(Workspace& workspace, LiveScene& live, Drawing& drawing, TimelineInput& input);

    /// Calls in one turn of the event loop make one frame.
    void redraw();
    void redrawOverlay();

protected:
    void fillMenu(QMenu& menu, QPoint point) override { input_.fillMenu(menu, point); }
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void renderFrame();
    void paintLanes(QPainter& painter);
    void paintWith(QPainter& painter, const std::function<void(Canvas&)>& paint);

    LiveScene& live_;
    Drawing& drawing_;
    TimelineInput& input_;
    /// Opaque, so that it is copied to the screen. The plot's own buffers are cleared and blended, which takes longer
    /// than drawing the lanes.
    QPixmap frame_;
    bool isFrameStale_ = true;
    LabelCache labels_;
    bool isRedrawDue_ = false;
    bool hasReportedDamage_ = false;
};

} // namespace rdmascope
