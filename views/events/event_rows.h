#pragma once

#include "model/store/source_rows.h"
#include "views/tables/table_rows.h"

namespace rdmascope {

enum class EventColumn { Line, Time, Host, Cpu, Task, Name, Text, Meaning };
std::vector<ColumnInfo> eventColumns();

/// The switches of the Events view.
struct EventSwitches {
    bool statusesOnly = false;
    bool foldRepeats = true;
    std::string pattern = {};
    /// If given, only these events.
    std::optional<std::vector<Key<EventRow>>> among = {};
};

TableQuery eventQuery(EventSwitches switches);

} // namespace rdmascope
