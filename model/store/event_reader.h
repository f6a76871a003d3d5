#pragma once

#include "model/store/case.h"

namespace rdmascope {

/// Reads what events say. It is cheap to make, fastest on neighbouring keys, and for one thread.
/// A key that the case does not have reads as empty.
class EventReader {
public:
    explicit EventReader(const Case& trace) : trace_(trace) {}

    /// With its fields, for use with Field. It lasts as long as the case.
    const EventType& type(Key<EventTypeRow> type) const;
    Key<EventTypeRow> typeOf(Key<EventRow> event);
    /// Valid until the next call.
    std::string_view payload(Key<EventRow> event);
    /// What trace-cmd prints after the event's name; for a log, the whole line. Not yet made printable().
    std::string text(Key<EventRow> event);
    /// The whole line, as a trace prints it: task, CPU, its source's own time, name and text.
    std::string line(Key<EventRow> event);
    /// One field, by its name in the kernel's format, or in text by what stands before its `=`.
    SqlValue field(Key<EventRow> event, std::string_view name);

private:
    bool exists(Key<EventRow> event) const { return (*event >= firstKey_ && *event < endKey_) || trace_.has(event); }
    /// The event's position in the block, which is loaded if it has to be.
    std::size_t load(Key<EventRow> event);

    const Case& trace_;
    std::int64_t firstKey_ = nullCell;
    std::int64_t endKey_ = nullCell;
    Cells<Key<EventTypeRow>> types_;
    std::shared_ptr<const UnpackedColumn> payloads_;
};

} // namespace rdmascope
