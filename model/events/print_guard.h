#pragma once

#include "model/events/tep_handle.h"

struct tep_print_arg;

namespace rdmascope {

/// libtraceevent evaluates a format's arguments with no checks. This goes through them first, for one record,
/// looking for a division by zero, a read outside the record, or a width or length that is absurd.
class PrintGuard {
public:
    /// `widths` are the positions of the event's `*` arguments.
    PrintGuard(const PrintContext& context, const FormatParts& parts, tep_event& event,
               std::vector<std::size_t> widths);

    /// The record must be followed by `padding` zero bytes, and be no longer than `longestRecord`.
    bool allows(std::string_view record);

    static constexpr std::size_t longestRecord = 1 << 16;
    static constexpr std::size_t padding = 2 << 16;

private:
    bool isSafe(const tep_print_arg* argument);
    bool isSafeOperation(const tep_print_arg& operation);
    bool isSafeList(const tep_print_arg* field, const tep_print_arg* count, const tep_print_arg* elementSize);
    bool isDynamicField(const char* name) const;
    std::uint64_t evaluate(const tep_print_arg& argument);

    tep_event& event_;
    std::vector<std::size_t> widths_;
    TepHandle calculator_;
    tep_event* calculation_;
    std::string_view record_;
};

} // namespace rdmascope
