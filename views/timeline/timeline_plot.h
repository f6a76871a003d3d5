#pragma once

#include "views/plots/plot.h"
#include "views/timeline/timeline_input.h"

namespace rdmascope {

/// The widget that shows a scene. A folded axis is not linear, so it has a layer of its own in place of axes.
/// Whatever follows the pointer is drawn over that layer's buffer.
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
    void paintWith(QPainter& painter, const std::function<void(Canvas&)>& paint);

    LiveScene& live_;
    TimelineInput& input_;
    LabelCache labels_;
    bool isRedrawDue_ = false;
    bool hasReportedDamage_ = false;
};

} // namespace rdmascope
