#pragma once

#include "app/commands/report.h"

namespace rdmascope {

/// `report` for the formats that have pictures. It needs no display.
ExitCode writeIllustratedReport(const ReportRequest& request);

} // namespace rdmascope
