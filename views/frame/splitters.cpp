#include "views/frame/splitters.h"

namespace rdmascope {

QSplitter* rememberedSplitter(QSettings& settings, const QString& key, Qt::Orientation orientation,
                              std::initializer_list<std::pair<QWidget*, int>> partsAndSizes) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const auto& [part, size] : partsAndSizes) {
        splitter->addWidget(part);
        splitter->setStretchFactor(splitter->count() - 1, size == 0 ? 1 : 0);
        sizes << (size == 0 ? 1 : size);
    }
    splitter->setSizes(sizes);
    splitter->restoreState(settings.value(key).toByteArray());
    QObject::connect(splitter, &QSplitter::splitterMoved, splitter,
                     [&settings, key, splitter] { settings.setValue(key, splitter->saveState()); });
    return splitter;
}

} // namespace rdmascope
