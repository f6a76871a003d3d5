#pragma once

#include "model/events/event.h"
#include "model/events/format_syntax.h"

#include <memory>

struct tep_handle;
struct tep_event;

namespace rdmascope {

/// One libtraceevent parser. It is not safe to share between threads.
class TepHandle {
public:
    TepHandle(bool bigEndian, int longSize);

    tep_handle* get() const { return handle_.get(); }

    /// The format must come from FormatParts::text(), with a plain print expression.
    /// Null if not even the field list can be read. A format that cannot be printed still parses.
    tep_event* parse(const std::string& system, const std::string& format);
    /// The type with its name and fields filled in; no fields if the format is unreadable.
    EventType describe(const std::string& system, std::string format);
    /// Prints a record by the parsed format that has its id. See PrintGuard for what must be checked first.
    std::string print(std::string_view record) const;

private:
    bool bigEndian_;
    std::unique_ptr<tep_handle, void (*)(tep_handle*)> handle_;
};

} // namespace rdmascope
