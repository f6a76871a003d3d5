#include "model/events/tep_handle.h"

#include <bit>
#include <mutex>

extern "C" {
#include <event-parse.h>
}

namespace rdmascope {
namespace {

FieldLayout layoutOf(const tep_format_field& field) {
    using Shape = FieldLayout::Shape;
    Shape shape = Shape::Integer;
    if (field.flags & TEP_FIELD_IS_DYNAMIC)
        shape = field.flags & TEP_FIELD_IS_RELATIVE ? Shape::RelativeDynamic : Shape::Dynamic;
    else if (field.flags & TEP_FIELD_IS_ARRAY || field.size > 8 || !std::has_single_bit(unsigned(field.size)))
        shape = Shape::Array;
    // libtraceevent calls every array of bytes a string, socket addresses included.
    const std::string_view type = field.type ? field.type : "";
    const bool isString = shape != Shape::Integer && type.find("char") != std::string_view::npos &&
                          type.find("unsigned") == std::string_view::npos;
    return {field.name ? field.name : "",
            shape,
            static_cast<std::uint32_t>(field.offset),
            static_cast<std::uint32_t>(field.size),
            (field.flags & TEP_FIELD_IS_SIGNED) != 0,
            isString};
}

} // namespace

TepHandle::TepHandle(bool bigEndian, int longSize) : bigEndian_(bigEndian), handle_(tep_alloc(), tep_free) {
    if (!handle_)
        throw std::bad_alloc();
    static std::once_flag silenced;
    std::call_once(silenced, tep_set_loglevel, TEP_LOG_NONE);
    tep_set_file_bigendian(get(), bigEndian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
    tep_set_local_bigendian(get(), std::endian::native == std::endian::big ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
    tep_set_long_size(get(), longSize);
}

tep_event* TepHandle::parse(const std::string& system, const std::string& format) {
    // The library's tokenizer keeps its position in static variables.
    static std::mutex tokenizer;
    const std::lock_guard lock(tokenizer);
    tep_event* event = nullptr;
    tep_parse_format(get(), &event, format.data(), format.size(), system.c_str());
    return event;
}

EventType TepHandle::describe(const std::string& system, std::string format) {
    EventType type{.system = system, .encoding = Encoding::Binary, .bigEndian = bigEndian_};
    const std::optional<FormatParts> parts = splitFormat(format, tep_get_long_size(get()));
    if (const tep_event* event = parts ? parse(system, parts->text(0, R"("")")) : nullptr) {
        type.name = event->name;
        for (const tep_format_field* list : {event->format.common_fields, event->format.fields})
            for (const tep_format_field* field = list; field; field = field->next)
                type.fields.push_back(layoutOf(*field));
    }
    type.format = std::move(format);
    return type;
}

std::string TepHandle::print(std::string_view record) const {
    tep_record handed{};
    handed.data = const_cast<char*>(record.data());
    handed.size = static_cast<int>(record.size());
    trace_seq printed{};
    trace_seq_init(&printed);
    const std::unique_ptr<trace_seq, void (*)(trace_seq*)> destroyer(&printed, trace_seq_destroy);
    tep_print_event(get(), &printed, &handed, "%s", TEP_PRINT_INFO);
    return {printed.buffer, printed.len};
}

} // namespace rdmascope
