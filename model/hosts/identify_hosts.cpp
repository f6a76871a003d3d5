#include "model/events/text_clocks.h"
#include "model/hosts/hosts.h"
#include "model/logs/rows.h"
#include "model/rpcrdma/rows.h"
#include "model/store/event_reader.h"

#include <set>

namespace rdmascope {
namespace {

/// Text rounds times to microseconds.
constexpr auto rounding = 1us;

/// Whether the events with which one source begins are in the other too.
bool beginsWithin(const Case& trace, Key<Source> part, Key<Source> whole) {
    constexpr std::size_t sampleSize = 32;
    std::vector<EventRow> sample;
    for (const Block<EventRow>& block : trace.blocks<EventRow>()) {
        if (sample.size() >= sampleSize || !block.mayHold(&EventRow::source, part))
            continue;
        for (const EventRow& event : block.rows())
            if (event.source == part && event.time && event.pid && sample.size() < sampleSize)
                sample.push_back(event);
    }
    if (sample.empty())
        return false;
    const TimeRange range{sample.front().time - rounding, sample.back().time + rounding};
    std::size_t found = 0;
    for (const Block<EventRow>& block : trace.blocks<EventRow>()) {
        const auto [least, most, unknown] = block.bounds(&EventRow::time);
        const TimeRange covered{least - rounding, most + rounding};
        const auto isCovered = [&](const EventRow& event) { return covered.contains(event.time); };
        if (!block.mayHold(&EventRow::source, whole) || !least || std::ranges::none_of(sample, isCovered))
            continue;
        for (const EventRow& event : block.rows()) {
            const auto isSame = [&](const EventRow& other) {
                return event.pid == other.pid && event.cpu == other.cpu &&
                       std::chrono::abs(event.time - other.time) <= rounding &&
                       trace.eventType(event.type).name == trace.eventType(other.type).name;
            };
            found += event.source == whole && range.contains(event.time) && std::ranges::any_of(sample, isSame) ? 1 : 0;
        }
    }
    return 2 * found > sample.size();
}

/// For forms whose clocks differ: the same calls, made by the same tasks.
bool makeSameCalls(const Case& trace, Key<Source> left, Key<Source> right) {
    std::set<std::tuple<Side, Number, Number>> calls;
    std::size_t shared = 0;
    for (const Key<Source> source : {left, right}) {
        const auto blocks = trace.blocks<Rpc>();
        const auto first =
            std::ranges::find_if(blocks, [&](const Block<Rpc>& block) { return block.mayHold(&Rpc::source, source); });
        if (first == blocks.end())
            return false;
        for (const Rpc& rpc : first->rows())
            if (rpc.source == source && rpc.xid && rpc.pid)
                shared += !calls.emplace(rpc.side, rpc.xid, rpc.pid).second && source == right ? 1 : 0;
    }
    return shared > 0 && 2 * shared > calls.size();
}

Key<EventRow> firstLineOf(const Case& trace, Key<Source> log) {
    for (const Block<EventRow>& block : trace.blocks<EventRow>()) {
        if (!block.mayHold(&EventRow::source, log))
            continue;
        const auto sources = block.column(&EventRow::source);
        for (std::size_t place = 0; place < block.size(); ++place)
            if (sources[place] == log)
                return block.key(place);
    }
    return {};
}

/// Whether one log is a copy of the other, or of its beginning. Machines of one make all boot alike, so the last lines
/// count as much as the first.
bool areOneLog(const Case& trace, Key<Source> left, Key<Source> right) {
    constexpr std::int64_t linesAtEachEnd = 16;
    const std::int64_t lines = std::min(trace.source(left).events, trace.source(right).events);
    if (lines == 0)
        return false;
    const std::int64_t leftStart = *firstLineOf(trace, left);
    const std::int64_t rightStart = *firstLineOf(trace, right);
    EventReader leftLines(trace);
    EventReader rightLines(trace);
    for (std::int64_t step = 0; step < std::min(lines, linesAtEachEnd); ++step)
        for (const std::int64_t line : {step, lines - 1 - step})
            if (leftLines.payload(Key<EventRow>(leftStart + line)) !=
                rightLines.payload(Key<EventRow>(rightStart + line)))
                return false;
    return true;
}

std::string_view stemOf(std::string_view path) {
    path.remove_prefix(path.rfind('/') + 1);
    for (bool isCut = true; isCut;) {
        isCut = false;
        for (const std::string_view ending :
             {".zst", ".gz", ".xz", ".txt", ".log", ".dat", ".dmesg", ".ftrace", ".trace"}) {
            if (path.ends_with(ending)) {
                path.remove_suffix(ending.size());
                isCut = true;
            }
        }
    }
    return path;
}

/// How strongly a log seems to come from a trace's machine and boot; 0 if it does not.
int affinity(const Case& trace, const std::vector<StatusRow>& faults, Key<Source> logKey, Key<Source> tracedKey) {
    constexpr auto slack = 2s;
    constexpr auto nearby = 60s;
    const Source& log = trace.source(logKey);
    const Source& traced = trace.source(tracedKey);
    if (!clocks::countsFromBoot(trace.text(log.clock)) || !clocks::countsFromBoot(trace.text(traced.clock)) ||
        traced.countsTicks)
        return 0;
    if (log.hostname && traced.hostname && log.hostname != traced.hostname)
        return 0;
    if (!log.start || !traced.start ||
        !TimeRange{traced.start - nearby, traced.end + nearby}.overlaps(log.start, log.end))
        return 0;
    const bool sharesFault = std::ranges::any_of(faults, [&](const StatusRow& logged) {
        return logged.source == logKey && std::ranges::any_of(faults, [&](const StatusRow& seen) {
                   return seen.source == tracedKey && seen.kind == logged.kind && seen.code == logged.code &&
                          std::chrono::abs(seen.time - logged.time) < slack;
               });
    });
    const bool sharesName = (log.hostname && log.hostname == traced.hostname) ||
                            stemOf(trace.text(log.path)) == stemOf(trace.text(traced.path));
    return 1 + (TimeRange{traced.start, traced.end}.overlaps(log.start, log.end) ? 1 : 0) + (sharesFault ? 2 : 0) +
           (sharesName ? 4 : 0);
}

std::vector<StatusRow> firstFaults(const Case& trace, const std::stop_token& stop) {
    constexpr std::size_t mostForSource = 256;
    std::vector<StatusRow> faults;
    std::map<Key<Source>, std::size_t> taken;
    const auto visit = [&](Key<StatusRow>, const StatusRow& row) {
        if (row.role == StatusRole::Cause && row.time && taken[row.source]++ < mostForSource)
            faults.push_back(row);
    };
    trace.scan({.stop = stop}, visit, &StatusRow::source, &StatusRow::role, &StatusRow::time, &StatusRow::kind,
               &StatusRow::code);
    return faults;
}

} // namespace

void identifyHosts(Case& trace, const std::stop_token& stop) {
    std::vector<Source> sources = trace.sources();
    if (sources.size() < 2)
        return;
    std::vector<Key<Source>> logs;
    std::vector<Key<Source>> traces;
    for (std::int64_t index = 1; index <= std::ssize(sources); ++index)
        (sources[index - 1].isLog() ? logs : traces).emplace_back(index);
    const auto merge = [&](Key<Source> left, Key<Source> right) {
        const auto [kept, dropped] = std::minmax({sources[left.index()].host, sources[right.index()].host});
        for (Source& source : sources)
            source.host = source.host == dropped ? kept : source.host;
    };

    for (const Key<Source> later : traces) {
        for (const Key<Source> earlier : traces) {
            throwIfStopped(stop);
            if (earlier < later && (beginsWithin(trace, later, earlier) || beginsWithin(trace, earlier, later) ||
                                    makeSameCalls(trace, earlier, later)))
                merge(earlier, later);
        }
    }
    const std::vector<StatusRow> faults =
        logs.empty() || traces.empty() ? std::vector<StatusRow>() : firstFaults(trace, stop);
    for (const Key<Source> log : logs) {
        const auto score = [&](Key<Source> traced) { return affinity(trace, faults, log, traced); };
        const auto original =
            std::ranges::find_if(logs, [&](Key<Source> other) { return other == log || areOneLog(trace, other, log); });
        if (*original != log)
            merge(*original, log);
        else if (const auto best = std::ranges::max_element(traces, {}, score);
                 best != traces.end() && score(*best) > 0)
            merge(*best, log);
    }
    trace.setRows(sources);
}

} // namespace rdmascope
