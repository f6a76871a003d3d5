#pragma once

#include "views/reports/output_writer.h"

namespace rdmascope {

/// Opens a dialog that asks for the format, the scope and, for CSV, the view.
void askToExport(Workspace& workspace, OutputWriter& writer, QWidget* parent);

} // namespace rdmascope
