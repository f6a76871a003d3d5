#pragma once

#include "views/tables/row_table.h"

namespace rdmascope {

/// One lane for each MR, with its uses on the time axis. A click on a use selects it.
class MrLaneTable : public RowTable {
public:
    explicit MrLaneTable(Workspace& workspace);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    ObjectRef useAt(QPoint point) const;
};

} // namespace rdmascope
