#pragma once

#include <QTextBrowser>

namespace rdmascope {

/// Rich text as high as it needs to be, for a page that scrolls as a whole. It can be selected and copied, and
/// Tab reaches its links, which only emit anchorClicked(). It loads no files.
class RichText : public QTextBrowser {
public:
    explicit RichText(const QString& accessibleName);

    QVariant loadResource(int, const QUrl&) override { return {}; }

protected:
    void wheelEvent(QWheelEvent* event) override;
};

} // namespace rdmascope
