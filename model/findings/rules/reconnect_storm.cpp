#include "model/findings/phrases.h"
#include "model/findings/rules/rules.h"

#include <algorithm>

namespace rdmascope {
namespace {

constexpr Duration stormWindow = 60s;
constexpr std::size_t stormSize = 3;

struct Break {
    Moment at;
    Time born; ///< When its connection began, if that is known.
    const Episode* episode;
};

/// The connections of nconnect fail side by side. Only one that began after the last failure is a further round.
std::vector<Break> roundsOf(std::vector<Break> breaks) {
    std::ranges::stable_sort(breaks, {}, [](const Break& each) { return each.at.time; });
    std::vector<Break> rounds;
    for (const Break& each : breaks)
        if (rounds.empty() || each.born >= rounds.back().at.time)
            rounds.push_back(each);
    return rounds;
}

void raiseStorm(Diagnosis& diagnosis, std::span<const Break> storm) {
    const Case& trace = diagnosis.trace();
    Draft& firstFault = *storm.front().episode->draft;
    const std::string where = whereabouts(trace, storm.front().episode->cause);
    const std::string span = formatDuration(storm.back().at.time - storm.front().at.time);
    Draft& draft = diagnosis.raise("reconnect-storm", Severity::Error, storm.front().at);
    draft.count = std::ssize(storm);
    draft.connection = firstFault.connection;
    draft.title = fmt::format("The connection{} broke {} times in {}", where, formatCount(draft.count), span);
    draft.explanation =
        fmt::format("{}, each time soon after it was made again. The first cause: {}.", draft.title, firstFault.title);
    draft.advice = "Fix the first failure's cause. If every round ends the same way, a request that is sent again "
                   "after each reconnect is probably what breaks it.";
    firstFault.aftermath =
        fmt::format("It kept reconnecting and failing: {} times in {}.", formatCount(draft.count), span);
    for (const Break& each : storm) {
        const Draft& fault = *each.episode->draft;
        if (draft.story.size() < stormSize || &each == &storm.back())
            draft.tell(&each == &storm.front() ? StoryPart::Cause : StoryPart::Consequence, each.at,
                       fmt::format("Failure {}: {}.", &each - storm.data() + 1, fault.title));
        draft.link(Relation::Affected, fault.connection);
    }
}

} // namespace

void findReconnectStorms(Diagnosis& diagnosis, Episodes& episodes) {
    const Case& trace = diagnosis.trace();
    std::map<std::tuple<Key<Source>, Text, std::string_view>, std::vector<Break>> byPeer;
    for (const Episode& episode : episodes.all()) {
        const Symptom& cause = episode.cause;
        const Connection& lost = episodes.connection(cause.connection);
        if (!episode.draft || !cause.at.time || trace.source(cause.at.source).countsTicks ||
            cause.kind == SymptomKind::ConnectFailed || cause.kind == SymptomKind::NotResponding ||
            (cause.isLogged ? !episode.recovery && !cause.subject : episode.connections.empty()))
            continue;
        // Connections to unknown peers may have nothing to do with each other.
        if (!cause.isLogged && !lost.peerAddress)
            continue;
        auto& breaks = byPeer[{cause.at.source, cause.loggingHost,
                               cause.isLogged ? trace.text(cause.subject) : peerHostOf(trace, lost)}];
        const bool followsRecovery = !breaks.empty() && breaks.back().episode->isRecovered;
        // A CQ's first event dates only a connection that is known to replace another.
        const Time firstSeen = lost.start.valueOr(trace.get(lost.sendCq, lost.previous ? &Cq::from : &Cq::alloc));
        breaks.push_back({cause.at, !cause.isLogged ? firstSeen : followsRecovery ? cause.at.time : Time(), &episode});
        for (const Moment relapse : episode.relapses)
            if (relapse.time)
                breaks.push_back({relapse, relapse.time, &episode});
    }
    for (auto& [peer, breaks] : byPeer) {
        const std::vector<Break> rounds = roundsOf(std::move(breaks));
        const auto isDense = [&](std::size_t last) {
            return rounds[last].at.time - rounds[last + 1 - stormSize].at.time <= stormWindow;
        };
        for (std::size_t end = stormSize - 1; end < rounds.size(); ++end) {
            if (!isDense(end))
                continue;
            const std::size_t begin = end + 1 - stormSize;
            while (end + 1 < rounds.size() && isDense(end + 1))
                ++end;
            raiseStorm(diagnosis, std::span(rounds).subspan(begin, end + 1 - begin));
            end += stormSize - 1;
        }
    }
}

} // namespace rdmascope
