#pragma once

#include "views/frame/workspace.h"

namespace rdmascope {

// Both begin in the folder last used, do not block, and call back only with a choice and while the parent lives.

void askWhatToOpen(QWidget* parent, QSettings& settings, const QString& title,
                   std::function<void(const QStringList&)> open);
void askWhereToSave(QWidget* parent, QSettings& settings, const QString& name, const QString& suffix,
                    std::function<void(const QString&)> save);

/// For JobSlot::onStopped of a job that writes a file.
void reportUnwritten(Workspace& workspace, const QString& message);

} // namespace rdmascope
