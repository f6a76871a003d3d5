#include "views/frame/dialogs.h"

#include "views/frame/labels.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QShortcut>
#include <QTreeWidget>

namespace rdmascope {
namespace {

QDialog* dialogWith(QWidget* parent, const QString& title, std::initializer_list<QWidget*> content,
                    QDialogButtonBox* buttons) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* column = new QVBoxLayout(dialog);
    column->setContentsMargins(16, 16, 16, pageMargin);
    column->setSpacing(itemSpacing);
    for (QWidget* part : content)
        column->addWidget(part);
    column->addWidget(buttons);
    for (QAbstractButton* button : buttons->buttons())
        button->setIcon({});
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    return dialog;
}

} // namespace

QDialog* closableDialog(QWidget* parent, const QString& title, std::initializer_list<QWidget*> content) {
    return dialogWith(parent, title, content, new QDialogButtonBox(QDialogButtonBox::Close));
}

QTreeWidget* headedList(const QString& accessibleName, const QStringList& headings) {
    auto* list = new QTreeWidget;
    list->setAccessibleName(accessibleName);
    list->setHeaderLabels(headings);
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->setAllColumnsShowFocus(true);
    list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    const auto copy = [list] {
        QString text;
        for (const QTreeWidgetItem* item : list->selectedItems())
            for (int column = 0; column < list->columnCount() && !item->isHidden(); ++column)
                text += item->text(column) + (column + 1 < list->columnCount() ? '\t' : '\n');
        QApplication::clipboard()->setText(text);
    };
    new QShortcut(QKeySequence::Copy, list, list, copy, Qt::WidgetShortcut);
    return list;
}

QDialog* askForLine(QWidget* parent, const QString& title, const QString& question, const QString& initial,
                    std::function<QString(const QString&)> take) {
    auto* box = new QLineEdit(initial);
    box->setAccessibleName(question);
    box->selectAll();
    QLabel* problem = paragraph({}, TextStyle::Error);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QDialog* dialog = dialogWith(parent, title, {paragraph(question), box, problem}, buttons);
    dialog->setMinimumWidth(440);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=, take = std::move(take)] {
        problem->setText(take(box->text().trimmed()));
        if (problem->text().isEmpty())
            dialog->accept();
    });
    dialog->open();
    return dialog;
}

} // namespace rdmascope
