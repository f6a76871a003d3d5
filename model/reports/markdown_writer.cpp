#include "model/reports/writers.h"

#include <cctype>

namespace rdmascope {
namespace {

std::string escapedForMarkdown(std::string_view text) {
    const auto isAlphanumeric = [&](std::size_t at) {
        return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
    };
    const std::size_t afterDigits = text.find_first_not_of("0123456789");
    std::string escaped;
    for (std::size_t at = text.find_first_not_of(' '); at < text.size(); ++at) {
        const char c = text[at];
        // An underscore within a word is no emphasis, and IB_WC_RETRY_EXC_ERR should stay easy to search for.
        const bool emphasises = c == '_' && !(isAlphanumeric(at - 1) && isAlphanumeric(at + 1));
        const bool beginsList = (escaped.empty() && (c == '-' || c == '+' || c == '=')) ||
                                (at > 0 && at == afterDigits && (c == '.' || c == ')') && !isAlphanumeric(at + 1));
        if (emphasises || beginsList || std::string_view("\\`*[]|~#$").find(c) != std::string_view::npos)
            escaped += '\\';
        escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
    }
    return escaped;
}

struct MarkdownWriter {
    std::string operator()(const ReportHeading& heading) const {
        return (heading.level == 1 ? "## " : "### ") + escapedForMarkdown(heading.text) + "\n\n";
    }

    std::string operator()(const ReportParagraph& paragraph) const {
        const std::string text = escapedForMarkdown(paragraph.text);
        return (paragraph.style == ReportParagraph::Style::Verdict ? "**" + text + "**" : text) + "\n\n";
    }

    std::string operator()(const ReportList& list) const {
        std::string text;
        for (const ReportList::Item& item : list.items)
            text += (item.label.empty() ? "- " : "- **" + escapedForMarkdown(item.label) + "** ") +
                    escapedForMarkdown(item.text) + '\n';
        return text + '\n';
    }

    std::string operator()(const ReportQuote& quote) const {
        std::string text;
        for (const std::string& line : quote.lines)
            text += line + '\n';
        std::string fence = "```";
        while (text.find(fence) != std::string::npos)
            fence += '`';
        return fence + "text\n" + text + fence + "\n\n";
    }

    std::string operator()(const ReportTable& table) const {
        std::string text = "|";
        std::string rule = "|";
        for (const ReportTable::Column& column : table.columns) {
            text += ' ' + escapedForMarkdown(column.title) + " |";
            rule += column.flags & ReportTable::Numeric ? "--:|" : "---|";
        }
        text += '\n' + rule + '\n';
        for (const ReportTable::Row& row : table.rows) {
            for (const std::string& cell : row.cells)
                text += "| " + escapedForMarkdown(cell) + ' ';
            text += "|\n";
        }
        const std::string remark = table.cutRemark(table.rows.size());
        return text + '\n' + (remark.empty() ? "" : escapedForMarkdown(remark) + "\n\n");
    }

    std::string operator()(const ReportFigure&) const { return {}; }
};

} // namespace

std::string reportAsMarkdown(const Report& report) {
    std::string text = "# " + escapedForMarkdown(report.title) + "\n\n";
    for (const ReportPart& part : report.parts)
        text += std::visit(MarkdownWriter(), part);
    text.pop_back();
    return text;
}

} // namespace rdmascope
