#pragma once

#include "views/notes/note_keeper.h"

namespace rdmascope {

/// The selected item, or else the range, or else the whole case.
Anchor currentAnchor(const Workspace& workspace);

/// Opens a dialog for a new note on the selected item, the range, a time or the whole case.
void askForNewNote(Workspace& workspace, NoteKeeper& notes, QWidget* parent);
void askToEditNote(Workspace& workspace, NoteKeeper& notes, const Note& note, QWidget* parent);

} // namespace rdmascope
