#pragma once

#include "importers/tracedat/cpu_merge.h"
#include "importers/tracefs/stream_messages.h"

#include <deque>

namespace rdmascope {

/// Copies what the notes say of the host and the events into a source's description.
void applyNotes(const CaptureNotes& notes, SourceInfo& info);

/// Puts the kernel log of one of our own recordings among its events, by time.
class NotedLog {
public:
    NotedLog(CpuMerge& merge, BatchBuilder& out) : merge_(merge), out_(out) {}

    void add(NotedLine line) { waiting_.push_back(std::move(line)); }
    /// Emits the lines up to that time, or all if it is unknown, each after the events that came before it.
    void emitUntil(Time until);

private:
    CpuMerge& merge_;
    BatchBuilder& out_;
    std::deque<NotedLine> waiting_;
    std::optional<TypeId> type_;
};

} // namespace rdmascope
