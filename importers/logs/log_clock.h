#pragma once

#include "importers/logs/log_line.h"
#include "importers/text/line_reader.h"

namespace rdmascope {

/// Puts the lines of one log on one clock. A line that has its time only on the other clock gets none.
class LogClock {
public:
    /// Prefers seconds since boot if the start of the text has any, since those can be laid beside a trace.
    static LogClock forText(const LineReader& reader);

    Time timeOf(const LogColumns& line);
    /// Trace events in the same text decide its clock.
    void onTraceEvent(bool countsFromBoot) { kind_ = countsFromBoot ? Kind::Uptime : Kind::Unrelated; }
    /// One of the names in model/events/text_clocks.h.
    std::string_view name() const;

private:
    enum class Kind { Undecided, Uptime, Wall, Unrelated };

    Time wallTimeOf(const LogColumns& line);

    Kind kind_ = Kind::Undecided;
    Time last_;
    Duration yearsPassed_{};
};

} // namespace rdmascope
