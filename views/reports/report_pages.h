#pragma once

#include "model/reports/report.h"

#include <QSize>

class QPainter;

namespace rdmascope {

/// A4, at 96 pixels to the inch.
inline constexpr QSize reportPageSize(794, 1123);

struct ReportPage {
    std::vector<std::function<void(QPainter&)>> marks;

    void paint(QPainter& painter) const;
};

/// No line, row or picture is split between pages or runs over a margin. A table repeats its headings.
std::vector<ReportPage> layOutPages(const Report& report);

} // namespace rdmascope
