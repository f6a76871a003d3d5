#pragma once

#include "model/notes/notebook.h"
#include "views/timeline/scene.h"

namespace rdmascope {

class Canvas;

/// A note or bookmark that has a time.
struct NoteMark {
    TimeRange time;
    std::string text;
    ObjectRef item;
};

/// In order of time.
std::vector<NoteMark> noteMarksOf(const Case& trace, const Notebook& notebook);

/// A small flag whose pole stands on the point.
void paintNoteFlag(Canvas& canvas, QPoint foot);
/// Draws a flag and a dotted line for each note in the range, and its first words where they fit. Returns their places.
std::vector<Drawing::Sign> paintNoteMarks(Canvas& canvas, const Scene& scene, const std::vector<NoteMark>& marks);

} // namespace rdmascope
