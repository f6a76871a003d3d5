#include "views/frame/rich_text.h"

#include <QAbstractTextDocumentLayout>
#include <QWheelEvent>

#include <cmath>

namespace rdmascope {

RichText::RichText(const QString& accessibleName) {
    setAccessibleName(accessibleName);
    setFrameShape(NoFrame);
    setOpenLinks(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    viewport()->setAutoFillBackground(false);
    document()->setDocumentMargin(0);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](const QSizeF& size) { setFixedHeight(static_cast<int>(std::ceil(size.height())) + 1); });
}

void RichText::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

} // namespace rdmascope
