#include "importers/logs/record.h"

#include "importers/logs/bare_line.h"

namespace rdmascope {

void Record::parse(std::string_view source) {
    text = source;
    isSurelyLog = false;
    log = parseLogLine(source);
    // The kernel can dump its trace buffer into the log.
    const auto event = source.starts_with("# ") ? std::nullopt : parseTraceLine(log.message);
    if (event && (!log.hasPrefix || (event->time && event->cpu != unknownId))) {
        kind = Kind::Trace;
        trace = *event;
    } else if (log.hasPrefix && !log.message.starts_with("CPU:")) {
        kind = Kind::Log;
    } else if (const auto found = parseTraceMarker(log.message)) {
        kind = Kind::Marker;
        marker = *found;
    } else {
        kind = log.hasPrefix ? Kind::Log : isElision(source) ? Kind::Elision : Kind::Unknown;
    }
}

} // namespace rdmascope
