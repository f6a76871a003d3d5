#include "model/rpcrdma/recorded.h"

#include "model/rpcrdma/dialects.h"

#include <set>

namespace rdmascope {
namespace {

constexpr Time endOfTime(std::numeric_limits<Cell>::max());

/// Events that exist only for failures say nothing about whether successes were recorded.
bool isOnlyForFailures(std::string_view name) {
    return name.ends_with("_flush") || name.ends_with("_err");
}

} // namespace

Recorded::Recorded(const Case& trace, Key<Source> source) {
    const auto add = [&](Text name, Time since) {
        const Dialect* dialect = dialectOf(trace.text(name));
        if (dialect && since && !(dialect->start.action == Action::Complete && isOnlyForFailures(trace.text(name))))
            kinds_.push_back({&dialect->start, since});
    };
    std::set<Text> filtered;
    for (const EnabledEvent& event : trace.all<EnabledEvent>()) {
        if (event.source == source && event.isFiltered)
            filtered.insert(event.name);
        else if (event.source == source)
            add(event.name, trace.source(source).start);
    }
    for (const EventTypeRow& type : trace.eventTypes())
        if (type.source == source && type.encoding != Encoding::Log && !filtered.contains(type.name))
            add(type.name, type.first);

    std::vector<TimeRange> all;
    for (const Gap& gap : trace.all<Gap>())
        if (gap.source == source)
            all.push_back({gap.start, gap.end.valueOr(endOfTime)});
    std::ranges::sort(all, {}, &TimeRange::start);
    for (const TimeRange& gap : all) {
        if (gaps_.empty() || gap.start > gaps_.back().end)
            gaps_.push_back(gap);
        gaps_.back().end = std::max(gaps_.back().end, gap.end);
    }
}

Time Recorded::since(Action action, std::optional<Side> side, std::optional<WrKind> kind) const {
    Time first;
    for (const auto& [step, since] : kinds_) {
        // Old kernels have one post event for Reads and Writes.
        const bool isChunk = kind == WrKind::Read || kind == WrKind::Write || kind == WrKind::Other;
        const bool eitherIsVague = kind == WrKind::Other || step->kind == WrKind::Other;
        const bool stepIsChunk =
            step->kind == WrKind::Read || step->kind == WrKind::Write || step->kind == WrKind::Other;
        const bool kindFits = !kind || kind == step->kind || (isChunk && stepIsChunk && eitherIsVague);
        if (step->action == action && (!side || side == step->side) && kindFits)
            first = std::min(first.valueOr(since), since);
    }
    return first;
}

bool Recorded::lostBetween(Time from, Time until) const {
    const auto gap = std::ranges::lower_bound(gaps_, from, {}, &TimeRange::end);
    return gap != gaps_.end() && gap->start < until.valueOr(endOfTime);
}

} // namespace rdmascope
