#pragma once

#include "views/frame/workspace.h"

class QFileDialog;

namespace rdmascope {

/// Opens a dialog for a file to write, in the folder last used. It deletes itself when closed.
QFileDialog* askWhereToSave(QWidget* parent, QSettings& settings, const QString& name, const QString& suffix);
/// For JobSlot::onStopped of a job that writes a file.
void reportUnwritten(Workspace& workspace, const QString& message);

} // namespace rdmascope
