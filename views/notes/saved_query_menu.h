#pragma once

#include "views/notes/note_keeper.h"

class QMenu;

namespace rdmascope {

/// Lists the case's saved queries to be run or deleted, and offers to save the current one. Dialogs open over `page`.
void fillSavedQueryMenu(QMenu& menu, NoteKeeper& notes, const QString& current, QWidget* page,
                        const std::function<void(const QString&)>& run);

} // namespace rdmascope
