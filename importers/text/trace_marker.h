#pragma once

#include "model/events/event.h"

namespace rdmascope {

/// A line of trace text that is not an event, but says something about the trace. The views point into the line.
struct TraceMarker {
    enum class Kind {
        Comment,
        KernelHeader,   ///< `# tracer: nop`
        TraceCmdHeader, ///< `cpus=4`
        Entries,        ///< How many events the buffer holds, and how many were written to it.
        KernelRelease,
        Hostname,
        Lost,          ///< On one CPU, just before its next event.
        BufferStarted, ///< This CPU's earlier events were overwritten.
        LostChunks,    ///< perf lost events, and does not say when.
        PerfStat,      ///< What follows are counts, not events.
    };

    Kind kind = Kind::Comment;
    std::string_view label; ///< As in TraceColumns.
    std::string_view text;  ///< The release or the host.
    std::int32_t cpu = unknownId;
    Number lost;
    Number entries;
    Number cpus;
};

std::optional<TraceMarker> parseTraceMarker(std::string_view line);

} // namespace rdmascope
