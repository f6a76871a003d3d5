#include "model/findings/phrases.h"
#include "model/findings/rules/rules.h"

#include <algorithm>

namespace rdmascope {
namespace {

constexpr std::string_view whereToLook =
    "Look for the first status that is not a flush, or a timeout, earlier in this log and in the peer's log at the "
    "same moment. If there is none, the connection was simply closed. Newer kernels report errors only as trace "
    "events: "
    "rdmascope record --preset errors catches them.";

void raiseLooseEnds(Diagnosis& diagnosis, const LooseEnds& ends) {
    const Case& trace = diagnosis.trace();
    const auto& [flush, flushes] = ends.flushes;
    const auto& [close, closes] = ends.closes;
    const Symptom& first = flushes > 0 && (closes == 0 || flush.at.event < close.at.event) ? flush : close;
    Draft& draft = diagnosis.raise("cause-not-recorded", Severity::Info, first.at);
    std::vector<std::string> seen;
    if (flushes > 0) {
        seen.push_back(formatCount(flushes, "flush", "flushes"));
        draft.tell(StoryPart::Consequence, flush.at, formatCount(flushes, "request was", "requests were") + " flushed.",
                   flush.row);
    }
    if (closes > 0) {
        seen.push_back(formatCount(closes, "closed connection"));
        draft.tell(StoryPart::Consequence, close.at, symptomInWords(trace, close), close.row);
    }
    draft.count = flushes + closes;
    draft.title = fmt::format("The log has {}, but no cause", listInWords(seen));
    draft.headline = fmt::format("The log shows {} and no error: the cause is not in it.", listInWords(seen));
    draft.aftermath =
        fmt::format("Look for an error before the first, {}, and in the peer's log.", roughlyWhen(trace, first.at));
    draft.explanation =
        draft.headline + " These follow every failure, but also every orderly disconnect, such as an unmount.";
    draft.advice = whereToLook;
    for (const auto& [subject, left] : ends.leftClosed) {
        if (draft.story.size() > 5 || closes == 1)
            break;
        const std::string text = fmt::format("The connection{} was closed {} and not made again",
                                             whereabouts(trace, left), roughlyWhen(trace, left.at));
        draft.tell(StoryPart::Consequence, left.at,
                   fmt::format("The connection{} was not made again after this.", whereabouts(trace, left)), left.row);
        if (ends.leftClosed.size() == 1)
            draft.aftermath = text + "; look in that peer's log.";
    }
    for (const ObjectRef row : ends.rows)
        draft.link(Relation::Consequence, row);
}

/// Flushes on a connection whose end the trace does not show, as in an excerpt.
void raiseTracedFlushes(Diagnosis& diagnosis, Key<Source> source, const std::vector<Key<StatusRow>>& flushes) {
    const Case& trace = diagnosis.trace();
    const StatusRow first = trace.row(flushes.front());
    const std::string count = formatCount(std::ssize(flushes), "request was", "requests were");
    Draft& draft = diagnosis.raise("cause-not-recorded", Severity::Info, {source, first.time, first.event});
    draft.count = std::ssize(flushes);
    draft.connection = first.connection;
    draft.title = count + " flushed, and the trace does not say why";
    draft.headline = "No problems found.";
    draft.aftermath = fmt::format("{} flushed{} {}, as any disconnect does; the cause is not in the trace.", count,
                                  flushes.size() > 1 ? ", the first" : "", roughlyWhen(trace, draft.at));
    draft.explanation =
        draft.title + ". Flushes follow every failure, but also every orderly disconnect, such as an unmount.";
    draft.advice = "If the connection was not closed on purpose, look at what came before, and at the peer. The events "
                   "rdma_cma:* show who closed it.";
    draft.tell(StoryPart::Consequence, draft.at, count + " flushed.", flushes.front());
    for (const Key<StatusRow> key : flushes)
        draft.link(Relation::Consequence, key);
}

} // namespace

void findUnrecordedCauses(Diagnosis& diagnosis, Episodes& episodes) {
    const Case& trace = diagnosis.trace();
    const auto hasTrace = [&](Key<Source> log) {
        return std::ranges::any_of(trace.sources(), [&](const Source& source) {
            return !source.isLog() && source.host == trace.source(log).host;
        });
    };
    if (std::ranges::any_of(diagnosis.drafts(), [](const Draft& draft) { return draft.severity == Severity::Error; }))
        return;
    for (const auto& [source, ends] : episodes.looseEnds())
        if (ends.flushes.count + ends.closes.count > 0 && !hasTrace(source))
            raiseLooseEnds(diagnosis, ends);

    std::map<Key<Source>, std::vector<Key<StatusRow>>> flushes;
    const auto visit = [&](Key<StatusRow> key, const StatusRow& row) {
        if (!row.isFromLog && row.kind == StatusKind::WcStatus && row.code == codes::flushed && row.failure == key &&
            (!row.connection || episodes.connection(row.connection).endReason == EndReason::NotRecorded))
            flushes[row.source].push_back(key);
    };
    trace.scan({.stop = diagnosis.stop()}, visit, &StatusRow::source, &StatusRow::isFromLog, &StatusRow::kind,
               &StatusRow::code, &StatusRow::failure, &StatusRow::connection);
    for (const auto& [source, rows] : flushes)
        raiseTracedFlushes(diagnosis, source, rows);
}

} // namespace rdmascope
