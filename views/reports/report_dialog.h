#pragma once

#include "model/reports/compose_report.h"
#include "model/reports/writers.h"
#include "views/reports/output_writer.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QPlainTextEdit;
class QPushButton;
class QScrollArea;
class QStackedWidget;

namespace rdmascope {

/// Asks for format, scope and anonymizing, and shows the report as it will be. It deletes itself when closed.
class ReportDialog : public QDialog {
public:
    ReportDialog(Workspace& workspace, OutputWriter& writer, QWidget* parent);

private:
    ReportFormat format() const;
    ReportOptions options() const;
    void updatePreview();
    void showText(const QString& text);
    void save();

    Workspace& workspace_;
    OutputWriter& writer_;
    CasePointer trace_;
    ScopeBox* scope_;
    QComboBox* format_;
    QCheckBox* anonymize_;
    QStackedWidget* previews_;
    QScrollArea* pages_;
    QPlainTextEdit* text_;
    QLabel* remark_;
    QPushButton* copy_;
    JobSlot job_;
};

} // namespace rdmascope
