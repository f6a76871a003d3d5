#pragma once

#include "model/reports/compose_report.h"
#include "model/reports/writers.h"

// These need a QApplication but no window, and may run on any thread.
namespace rdmascope {

/// With the pictures that the format can hold.
Report composeIllustratedReport(const CasePointer& trace, ReportFormat format, ReportOptions options);
/// The bytes of the file.
std::string renderReport(const Report& report, ReportFormat format);

} // namespace rdmascope
