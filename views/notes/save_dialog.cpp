#include "views/notes/save_dialog.h"

#include "model/events/format.h"
#include "views/frame/labels.h"

#include <QFileDialog>

namespace rdmascope {

QFileDialog* askWhereToSave(QWidget* parent, QSettings& settings, const QString& name, const QString& suffix) {
    auto* dialog = new QFileDialog(parent, "Save as ." + suffix, settings.value("folder").toString(),
                                   QString(".%1 files (*.%1)").arg(suffix));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(name + '.' + suffix);
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog,
                     [&settings](const QString& path) { settings.setValue("folder", QFileInfo(path).path()); });
    dialog->open();
    return dialog;
}

void reportUnwritten(Workspace& workspace, const QString& message) {
    if (message.isEmpty())
        workspace.notify("Cancelled. No file was changed.");
    else
        workspace.showBanner({Tone::Error, qtText(printable(message.toStdString()))});
}

} // namespace rdmascope
