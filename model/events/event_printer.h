#pragma once

#include "model/events/tep_handle.h"

#include <unordered_map>

namespace rdmascope {

/// Prints one source's events as `trace-cmd report -N` does. It is not safe to share between threads.
class EventPrinter {
public:
    explicit EventPrinter(const PrintContext& context);

    /// The text after the event's name; the fields by name where the format cannot be printed.
    /// The type must stay at its address while the printer lives.
    std::string print(const EventType& type, std::string_view payload);

private:
    TepHandle tep_;
    std::unordered_map<const EventType*, tep_event*> parsed_;
    std::vector<char> record_;
};

} // namespace rdmascope
