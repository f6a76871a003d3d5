#include "model/events/event_printer.h"

#include <algorithm>
#include <fmt/format.h>

extern "C" {
#include <event-parse.h>
}

namespace rdmascope {
namespace {

// A dynamic field has 16 bits each of offset and length, and libtraceevent does not check them all.
constexpr std::size_t farthestRead = 3 << 16;

class TraceSeq {
public:
    TraceSeq() { trace_seq_init(&seq_); }
    ~TraceSeq() { trace_seq_destroy(&seq_); }
    TraceSeq(const TraceSeq&) = delete;
    TraceSeq& operator=(const TraceSeq&) = delete;

    trace_seq* get() { return &seq_; }
    std::string_view text() const { return {seq_.buffer, seq_.len}; }

private:
    trace_seq seq_{};
};

} // namespace

EventPrinter::EventPrinter(const PrintContext& context)
    : tep_(context.bigEndian, context.longSize), record_(farthestRead) {
    if (!context.kernelSymbols.empty())
        tep_parse_kallsyms(tep_.get(), context.kernelSymbols.c_str());
    if (!context.printkFormats.empty())
        tep_parse_printk_formats(tep_.get(), context.printkFormats.c_str());
}

std::string EventPrinter::print(const EventType& type, std::string_view payload) {
    if (type.encoding != Encoding::Binary)
        return std::string(payload);
    const auto [entry, isNew] = parsed_.try_emplace(&type);
    if (isNew && !type.fields.empty())
        entry->second = tep_.parse(type.system, type.format);
    if (!entry->second)
        return fmt::format("{} bytes in an unknown format", payload.size());

    payload = payload.substr(0, farthestRead / 3);
    std::ranges::copy(payload, record_.begin());
    tep_record record{};
    record.data = record_.data();
    record.size = static_cast<int>(payload.size());
    TraceSeq printed;
    tep_print_event(tep_.get(), printed.get(), &record, "%s", TEP_PRINT_INFO);
    std::fill_n(record_.begin(), payload.size(), 0);

    std::string_view text = printed.text();
    if (constexpr std::string_view failed = "[FAILED TO PARSE] "; text.starts_with(failed))
        text.remove_prefix(failed.size());
    while (!text.empty() && (text.back() == '\n' || text.back() == ' ' || text.back() == '\0'))
        text.remove_suffix(1);
    return std::string(text);
}

} // namespace rdmascope
