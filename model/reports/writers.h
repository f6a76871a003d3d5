#pragma once

#include "model/reports/report.h"

namespace rdmascope {

enum class ReportFormat { Html, Pdf, Markdown, Text };
/// By a name such as "html" or "md", in any case.
std::optional<ReportFormat> reportFormatNamed(std::string_view name);
/// "html", "pdf", "md" or "txt".
std::string_view suffixOf(ReportFormat format);
constexpr bool hasPictures(ReportFormat format) {
    return format == ReportFormat::Html || format == ReportFormat::Pdf;
}

/// One file that runs no script and loads nothing.
std::string reportAsHtml(const Report& report);
/// GitHub's dialect, without the pictures.
std::string reportAsMarkdown(const Report& report);
/// For a mailing list: within 72 columns, with short tables and no pictures.
std::string reportAsText(const Report& report);

/// For the content or an attribute of an HTML or SVG element.
std::string escapedForHtml(std::string_view text);

} // namespace rdmascope
