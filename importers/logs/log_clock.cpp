#include "importers/logs/log_clock.h"

#include "importers/logs/clean_line.h"
#include "importers/text/trace_line.h"
#include "model/events/text_clocks.h"

namespace rdmascope {

LogClock LogClock::forText(const LineReader& reader) {
    LogClock clock;
    std::string scratch;
    for (std::string_view ahead = reader.ahead(); !ahead.empty() && clock.kind_ == Kind::Undecided;) {
        const std::string_view text = cleanLine(reader.takeLine(ahead), scratch).text;
        const bool isJournalUptime = text.find("_MONOTONIC_TIMESTAMP") != std::string_view::npos;
        if (parseLogLine(text).uptime || isJournalUptime || parseTraceLine(text))
            clock.kind_ = Kind::Uptime;
    }
    return clock;
}

Time LogClock::timeOf(const LogColumns& line) {
    if (kind_ == Kind::Undecided && (line.uptime || line.wall))
        kind_ = line.uptime ? Kind::Uptime : Kind::Wall;
    return kind_ == Kind::Uptime ? line.uptime : kind_ == Kind::Wall ? wallTimeOf(line) : Time();
}

Time LogClock::wallTimeOf(const LogColumns& line) {
    constexpr Duration year = std::chrono::days(365);
    constexpr Duration mostYears = 100 * year;
    if (!line.wall)
        return line.sincePrevious ? last_ = last_ + Duration(line.sincePrevious.ns()) : Time();
    if (line.wall.hasYear)
        return last_ = line.wall.time;
    // A date without a year is in whichever year puts it nearest to the line before.
    if (last_ && last_ - (line.wall.time + yearsPassed_) > year / 2 && yearsPassed_ < mostYears)
        yearsPassed_ += year * std::min<std::int64_t>(100, (last_ - (line.wall.time + yearsPassed_) + year / 2) / year);
    else if (last_ && (line.wall.time + yearsPassed_) - last_ > year * 11 / 12 && yearsPassed_ >= year)
        yearsPassed_ -= year;
    return last_ = line.wall.time + yearsPassed_;
}

std::string_view LogClock::name() const {
    return kind_ == Kind::Uptime ? clocks::dmesg : kind_ == Kind::Wall ? clocks::wall : clocks::order;
}

} // namespace rdmascope
