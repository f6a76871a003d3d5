#pragma once

#include <QSettings>
#include <QSplitter>

namespace rdmascope {

/// A splitter with a thin handle, whose sizes are remembered under a key. The part with the size 0 takes the rest.
QSplitter* rememberedSplitter(QSettings& settings, const QString& key, Qt::Orientation orientation,
                              std::initializer_list<std::pair<QWidget*, int>> partsAndSizes);

} // namespace rdmascope
