#include "views/timeline/note_marks.h"

#include "views/timeline/canvas.h"

namespace rdmascope {

std::vector<NoteMark> noteMarksOf(const Case& trace, const Notebook& notebook) {
    std::vector<NoteMark> marks;
    for (const std::size_t position : notesInOrder(trace, notebook)) {
        const Note& note = notebook.notes[position];
        std::string text = note.text.empty() ? "Bookmark: " + subjectInWords(note.anchor) : note.text;
        std::ranges::replace(text, '\n', ' ');
        if (const TimeRange time = shownTime(trace, note.anchor); time.start)
            marks.push_back({{time.start, time.end.valueOr(time.start)}, std::move(text), itemAt(trace, note.anchor)});
    }
    return marks;
}

void paintNoteFlag(Canvas& canvas, QPoint foot) {
    const Smoothly smoothly(canvas.painter());
    canvas.painter().translate(foot);
    canvas.painter().setPen(QPen(canvas.colors().background(), 1));
    canvas.painter().setBrush(canvas.colors().text());
    canvas.painter().drawPolygon(QPolygonF({{-0.5, 0}, {-0.5, -15}, {11, -10.5}, {2, -6}, {2, 0}}));
}

std::vector<Drawing::Sign> paintNoteMarks(Canvas& canvas, const Scene& scene, const std::vector<NoteMark>& marks) {
    constexpr int flagWidth = 12;
    constexpr int widestTag = 220;
    constexpr int height = 16;
    const QRect field = scene.field();
    const QColor ink = canvas.colors().text();
    const auto startOf = [&](const NoteMark& mark) { return std::max(scene.x(mark.time.start), field.left()); };
    std::vector<const NoteMark*> shown;
    for (const NoteMark& mark : marks)
        if (scene.scale.range().overlaps(mark.time.start, mark.time.end))
            shown.push_back(&mark);

    std::vector<Drawing::Sign> signs;
    for (std::size_t index = 0; index < shown.size(); ++index) {
        const NoteMark& mark = *shown[index];
        const int x = startOf(mark);
        if (scene.scale.range().contains(mark.time.start)) {
            canvas.painter().setPen(QPen(ink, 1, Qt::DotLine));
            canvas.painter().drawLine(x, field.top(), x, field.bottom());
        }
        canvas.painter().fillRect(x, field.bottom() - 1, scene.x(mark.time.end) - x, 2, ink);
        paintNoteFlag(canvas, {x, field.bottom() + 1});
        const int room = (index + 1 < shown.size() ? startOf(*shown[index + 1]) : field.right()) - x - flagWidth - 2;
        const QRect tag(x + flagWidth, field.bottom() - height - 2,
                        std::min({canvas.tagWidth(mark.text), widestTag, room}), height);
        QRect box(x - 2, tag.top(), flagWidth + 2, height + 3);
        if (tag.width() >= std::min(canvas.tagWidth(mark.text), 50)) {
            canvas.tag(tag, mark.text, ink);
            box |= tag;
        }
        signs.push_back({box, mark.item, mark.text});
    }
    return signs;
}

} // namespace rdmascope
