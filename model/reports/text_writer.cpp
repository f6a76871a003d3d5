#include "model/reports/writers.h"

#include <numeric>

// Widths are counted in bytes, of which a character never has fewer than it has columns.
namespace rdmascope {
namespace {

constexpr std::size_t mailWidth = 72;
constexpr std::size_t mostMailedRows = 12;

/// Mailing lists prefer ASCII. A trace's own characters stay.
void spellInAscii(std::string& text, Voice voice) {
    constexpr std::pair<std::string_view, std::string_view> spellings[] = {{"µ", "u"},   {"±", "+/-"}, {"–", "-"},
                                                                           {"…", "..."}, {"→", "->"},  {"×", "x"}};
    for (const auto& [sign, ascii] : spellings)
        for (std::size_t at = 0; voice == Voice::Ours && (at = text.find(sign, at)) != std::string::npos;)
            text.replace(at, sign.size(), ascii);
}

/// `lead` begins the first line, and `indent` spaces the others. A word is broken only if no line could hold it.
std::string wrapped(std::string_view text, std::string lead = {}, std::size_t indent = 0) {
    std::string lines;
    do {
        std::size_t length = mailWidth - lead.size();
        if (text.size() > length) {
            if (const std::size_t space = text.rfind(' ', length); space != std::string_view::npos && space > 0)
                length = space;
            while (length > 1 && (text[length] & 0xc0) == 0x80)
                --length;
        }
        lead += text.substr(0, length);
        lines += lead.substr(0, lead.find_last_not_of(' ') + 1) + '\n';
        text.remove_prefix(std::min(text.find_first_not_of(' ', length), text.size()));
        lead.assign(indent, ' ');
    } while (!text.empty());
    return lines;
}

std::vector<std::size_t> columnWidths(const ReportTable& table) {
    std::vector<std::size_t> widths;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        widths.push_back(table.columns[column].title.size());
        for (const ReportTable::Row& row : table.rows)
            widths.back() = std::max(widths.back(), row.cells[column].size());
    }
    return widths;
}

bool fitsMail(const ReportTable& table) {
    const std::vector<std::size_t> widths = columnWidths(table);
    return std::accumulate(widths.begin(), widths.end(), 2 * (widths.size() - 1)) <= mailWidth;
}

std::string inColumns(const ReportTable& table) {
    const std::vector<std::size_t> widths = columnWidths(table);
    const auto line = [&](const std::function<std::string(std::size_t)>& cellAt) {
        std::string text;
        for (std::size_t column = 0; column < widths.size(); ++column) {
            const std::string cell = cellAt(column);
            const std::string padding(widths[column] - cell.size(), ' ');
            text += (table.columns[column].flags & ReportTable::Numeric ? padding + cell : cell + padding) + "  ";
        }
        return text.substr(0, text.find_last_not_of(' ') + 1) + '\n';
    };
    std::string text = line([&](std::size_t column) { return table.columns[column].title; }) +
                       line([&](std::size_t column) { return std::string(widths[column], '='); });
    for (const ReportTable::Row& row : table.rows)
        text += line([&](std::size_t column) { return row.cells[column]; });
    return text;
}

/// For a table that is too wide: each row as a sentence of its own.
std::string inRecords(const ReportTable& table) {
    std::string text;
    for (const ReportTable::Row& row : table.rows) {
        std::string record;
        for (std::size_t column = 0; column < row.cells.size(); ++column)
            if (row.cells[column] != "-")
                record += (record.empty() ? "" : "; ") + table.columns[column].title + ": " + row.cells[column];
        text += wrapped(record, "* ", 2);
    }
    return text;
}

// No line is made of dashes alone: `git am` and mail programs take that for the end of a message.
struct TextWriter {
    std::string operator()(const ReportHeading& heading) const {
        const std::size_t length = std::min(heading.text.size(), mailWidth);
        return wrapped(heading.text) + std::string(length, heading.level == 1 ? '=' : '~') + "\n\n";
    }

    std::string operator()(const ReportParagraph& paragraph) const { return wrapped(paragraph.text) + '\n'; }

    std::string operator()(const ReportList& list) const {
        constexpr std::size_t widestLabel = 20;
        std::size_t indent = 0;
        for (const ReportList::Item& item : list.items)
            indent = std::max(indent, item.label.size() > widestLabel ? 2 : item.label.size() + 2);
        std::string text;
        for (const ReportList::Item& item : list.items) {
            const bool standsAlone = item.label.size() > widestLabel;
            std::string lead = standsAlone ? "" : item.label;
            lead.resize(indent, ' ');
            text += (standsAlone ? wrapped(item.label) : "") + wrapped(item.text, lead, indent);
        }
        return text + '\n';
    }

    std::string operator()(const ReportQuote& quote) const {
        std::string text;
        for (const std::string& line : quote.lines)
            text += wrapped(line, "  ", 6);
        return text + '\n';
    }

    std::string operator()(const ReportTable& whole) const {
        ReportTable table = whole;
        table.rows.resize(std::min(table.rows.size(), mostMailedRows));
        ReportTable narrowed = table;
        for (std::size_t column = table.columns.size(); column-- > 0 && !fitsMail(narrowed);)
            if (table.columns[column].flags & ReportTable::Minor)
                narrowed.dropColumn(column);
        const std::string remark = whole.cutRemark(table.rows.size());
        return (fitsMail(narrowed) ? inColumns(narrowed) : inRecords(table)) + (remark.empty() ? "" : wrapped(remark)) +
               '\n';
    }

    std::string operator()(const ReportFigure&) const { return {}; }
};

} // namespace

std::string reportAsText(const Report& report) {
    Report plain = report;
    forEachText(plain, spellInAscii);
    std::string text = TextWriter()(ReportHeading{1, plain.title});
    for (const ReportPart& part : plain.parts)
        text += std::visit(TextWriter(), part);
    text.pop_back();
    return text;
}

} // namespace rdmascope
