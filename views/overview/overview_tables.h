#pragma once

#include "views/tables/row_table.h"

namespace rdmascope {

/// The CQs with their figures over the range, the busiest first.
RowTable* makeCqTable(Workspace& workspace);
/// The inputs. It ignores range and filter.
RowTable* makeSourceTable(Workspace& workspace);

} // namespace rdmascope
