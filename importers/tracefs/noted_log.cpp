#include "importers/tracefs/noted_log.h"

namespace rdmascope {

void applyNotes(const CaptureNotes& notes, SourceInfo& info) {
    info.kernel = notes.kernel;
    info.hostname = notes.hostname;
    info.enabledEvents = notes.enabledEvents;
    info.filteredEvents = notes.filteredEvents;
    info.devices = notes.devices;
}

void NotedLog::emitUntil(Time until) {
    constexpr std::size_t longestLine = 8192;
    for (; !waiting_.empty() && (!until || waiting_.front().time <= until); waiting_.pop_front()) {
        const NotedLine& line = waiting_.front();
        if (line.time >= Time(0))
            merge_.emitUntil(static_cast<std::uint64_t>(line.time.ns()));
        if (!type_)
            type_ = out_.addType({.system = "log", .name = "kernel", .encoding = Encoding::Log});
        out_.add({.time = line.time, .type = *type_, .comm = out_.comm("")},
                 std::string_view(line.text).substr(0, longestLine));
    }
}

} // namespace rdmascope
