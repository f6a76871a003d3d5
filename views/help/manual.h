#pragma once

#include <QDialog>

class QListWidget;

namespace rdmascope {

class Workspace;

/// The pages of docs/, built into the program.
class Manual : public QDialog {
public:
    explicit Manual(QWidget* parent);

    /// `page` is a file name in docs/, such as "sql.md".
    void turnTo(const QString& page);

private:
    class Page;

    QListWidget* contents_;
    Page* page_;
};

void addManualCommand(Workspace& workspace, QWidget& window);

} // namespace rdmascope
