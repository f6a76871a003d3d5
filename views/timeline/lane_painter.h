#pragma once

#include "views/timeline/canvas.h"
#include "views/timeline/scene.h"

namespace rdmascope {

/// Draws the field of a lane. Returns what its height stands for, such as "peak 12", to go beside its name.
std::string paintLane(Canvas& canvas, const Scene& scene, const Band& band, Drawing& drawing);

/// Draws the field of a group's heading: the connection's state, and if it is folded, a trace of its lanes.
void paintHeading(Canvas& canvas, const Scene& scene, const Band& band, Drawing& drawing);

} // namespace rdmascope
