#pragma once

#include "views/tables/row_table.h"

namespace rdmascope {

/// One row for each connection. Those to one peer stand together, and so do the reconnects of one transport.
RowTable* makeConnectionTable(Workspace& workspace);

} // namespace rdmascope
