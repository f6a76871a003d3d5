#pragma once

#include "views/events/event_rows.h"
#include "views/tables/row_table.h"

namespace rdmascope {

/// Events and log lines with their meanings, and only the columns that the case can fill.
/// The Overview shows it too, for a case that is only a log.
class EventTable : public RowTable {
public:
    EventTable(Workspace& workspace, const QString& name);

    void setSwitches(const EventSwitches& switches) { setQuery(eventQuery(switches)); }

protected:
    void refresh(Changes changes) override;
};

} // namespace rdmascope
