#include "views/notes/case_saver.h"

#include "model/events/format.h"
#include "model/query/source_name.h"
#include "model/store/case_file.h"
#include "views/frame/labels.h"
#include "views/frame/view.h"
#include "views/notes/save_dialog.h"

#include <QFileDialog>
#include <QMessageBox>

namespace rdmascope {

CaseSaver::CaseSaver(Workspace& workspace, CaseOpener& opener, NoteKeeper& notes, QWidget& window)
    : QObject(&window), workspace_(workspace), opener_(opener), notes_(notes), window_(window),
      job_(opener.jobs(), "Saving") {
    workspace.commands().add({.section = MenuSection::FileSave,
                              .text = "&Save",
                              .key = QKeySequence("Ctrl+S"),
                              .run = [this] { save({}); },
                              .needsCase = true});
    workspace.commands().add({.section = MenuSection::FileSave,
                              .text = "Save as .rdma&db…",
                              .key = QKeySequence("Ctrl+Shift+S"),
                              .run = [this] { saveAs({}); },
                              .needsCase = true});
    connect(&workspace, &Workspace::changed, this, [this](Changes changes) {
        if (changes & Change::NewCase)
            path_.clear();
    });
    connect(&opener, &CaseOpener::openedFile, this, [this](const QString& path) {
        if (QFile file(path); file.open(QFile::ReadOnly) && looksLikeCaseFile(file.read(16).toStdString()))
            path_ = path;
    });
    job_.onStopped = [this](const QString& message) {
        afterSaving_ = nullptr;
        reportUnwritten(workspace_, message);
    };
    opener.setLeavingGuard([this](const Sequel& leave) { askBeforeLeaving(leave); });
    window.installEventFilter(this);
}

CaseSaver::~CaseSaver() {
    opener_.setLeavingGuard(nullptr);
}

QString CaseSaver::caseName() const {
    const std::string first = printable(fileName(*workspace_.trace(), Key<Source>(1)));
    return QFileInfo(path_.isEmpty() ? qtText(first) : path_).completeBaseName();
}

std::vector<std::string> CaseSaver::sourcePaths() const {
    std::vector<std::string> paths;
    for (const Source& source : workspace_.trace()->sources())
        paths.emplace_back(workspace_.trace()->text(source.path));
    return paths;
}

std::vector<std::string> CaseSaver::inputPaths() const {
    std::vector<std::string> paths = workspace_.trace() ? sourcePaths() : std::vector<std::string>();
    paths.push_back(QFile::encodeName(path_).toStdString());
    return paths;
}

void CaseSaver::save(const Sequel& then) {
    if (path_.isEmpty())
        saveAs(then);
    else
        write(path_, then);
}

void CaseSaver::saveAs(const Sequel& then) {
    connect(askWhereToSave(&window_, workspace_.settings(), caseName(), "rdmadb"), &QFileDialog::fileSelected, this,
            [this, then](const QString& path) { write(path, then); });
}

void CaseSaver::write(const QString& path, const Sequel& then) {
    if (!workspace_.trace())
        return;
    Case trace = *notes_.trace();
    storePlace(trace, {workspace_.currentView()->name(), workspace_.range(), workspace_.filter().text(),
                       anchorOf(trace, workspace_.selection())});
    const auto work = [trace, path, inputs = sourcePaths()](Progress& progress) {
        OutputFile out(QFile::encodeName(path).toStdString(), inputs);
        writeCaseFile(trace, out, progress.stopToken());
        progress.check();
        out.commit();
        return path;
    };
    afterSaving_ = then;
    job_.run(work, [this, written = notes_.notebook()](const QString& saved) {
        path_ = saved;
        notes_.markSaved(written);
        opener_.remember(CaseOpener::inputsOf(QStringList{saved}));
        workspace_.notify("Saved " + saved + '.');
        if (const Sequel leave = std::exchange(afterSaving_, nullptr))
            workspace_.jobs().postpone(this, [this, leave] { askBeforeLeaving(leave); });
    });
}

void CaseSaver::askBeforeLeaving(const Sequel& leave) {
    if (job_.running()) {
        afterSaving_ = leave;
        return;
    }
    if (!notes_.hasUnsavedChanges())
        return leave();
    auto* box =
        new QMessageBox(QMessageBox::NoIcon, "Unsaved notes", "Save the notes on " + caseName() + " before closing it?",
                        QMessageBox::NoButton, &window_);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    QPushButton* saveButton = box->addButton(path_.isEmpty() ? "&Save…" : "&Save", QMessageBox::AcceptRole);
    const QPushButton* discard = box->addButton("&Discard the changes", QMessageBox::DestructiveRole);
    box->addButton("Cancel", QMessageBox::RejectRole);
    box->setDefaultButton(saveButton);
    connect(box, &QMessageBox::finished, this, [=, this] {
        if (box->clickedButton() == saveButton)
            save(leave);
        else if (box->clickedButton() == discard)
            leave();
    });
    box->open();
}

bool CaseSaver::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::Close || std::exchange(mayClose_, false) ||
        (!notes_.hasUnsavedChanges() && !job_.running()))
        return false;
    event->ignore();
    askBeforeLeaving([this] {
        mayClose_ = true;
        window_.close();
    });
    return true;
}

} // namespace rdmascope
