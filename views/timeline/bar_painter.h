#pragma once

#include "views/timeline/canvas.h"
#include "views/timeline/scene.h"

namespace rdmascope {

Hue hueOf(TrackKind track, const Span& span);

/// Draws one span in its box, with its label if there is room.
void paintBar(Canvas& canvas, const Scene& scene, const Drawing::Bar& bar);
/// Cuts `//` into a shape wherever it crosses a folded silence.
void paintBreakMarks(Canvas& canvas, const Scene& scene, const QRect& box);
/// Lets one end of a shape fade into what is behind it.
void paintFade(Canvas& canvas, const QRect& box, Qt::Edge edge, QColor behind);

} // namespace rdmascope
