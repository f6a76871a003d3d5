#include "views/tables/table_text.h"

#include "model/query/progress.h"
#include "views/frame/labels.h"

#include <QSaveFile>

namespace rdmascope {
namespace {

QStringList cellTexts(const TableLine& line, const std::vector<int>& columns) {
    QStringList texts;
    for (const int column : columns)
        texts << (column < std::ssize(line.cells) ? line.cells[column].text : QString());
    return texts;
}

} // namespace

QString TableText::copied(const std::vector<std::int64_t>& lines, Progress& progress) const {
    QString text;
    for (const std::int64_t index : lines) {
        progress.check();
        text += cellTexts(outline.line(index), columns).replaceInStrings("\t", " ").join('\t') + '\n';
    }
    return text;
}

void TableText::saveCsv(const QString& path, Progress& progress) const {
    QSaveFile file(path);
    bool written = file.open(QIODevice::WriteOnly) && file.write(csvRecord(titles)) >= 0;
    const std::int64_t size = outline.size();
    for (std::int64_t index = 0; index < size && written; ++index) {
        progress.report(static_cast<double>(index) / static_cast<double>(size));
        written = file.write(csvRecord(cellTexts(outline.line(index), columns))) >= 0;
    }
    if (!written || !file.commit())
        throw FileError((path + " cannot be written: " + file.errorString() + '.').toStdString());
}

} // namespace rdmascope
