#include "model/findings/aftermath.h"

#include "model/figures/figures.h"
#include "model/findings/phrases.h"
#include "model/findings/toll.h"
#include "model/query/source_name.h"

#include <algorithm>

namespace rdmascope {
namespace {

std::int64_t totalOf(const std::vector<FlushedRequests>& flushes) {
    std::int64_t total = 0;
    for (const FlushedRequests& group : flushes)
        total += group.count;
    return total;
}

class Teller {
public:
    Teller(Diagnosis& diagnosis, const Episodes& episodes, const Episode& episode, const Toll& toll)
        : diagnosis_(diagnosis), trace_(diagnosis.trace()), episodes_(episodes), episode_(episode),
          draft_(*episode.draft), toll_(toll) {}

    void tell(const std::vector<ProcedureFigures>& procedures) {
        for (const ObjectRef row : episode_.evidence)
            draft_.link(Relation::Evidence, row);
        for (const Key<Rpc> rpc : toll_.rpcs)
            draft_.link(Relation::Affected, rpc);
        for (const auto* keys : {&episode_.connections, &episode_.attempts})
            for (const Key<Connection> key : *keys)
                draft_.link(Relation::Affected, key);
        draft_.affectedRpcs += toll_.rpcCount;

        tellClues();
        const std::size_t firstConsequence = draft_.story.size();
        tellFlushes();
        tellFollowers();
        tellOtherEnd();
        tellRpcs(procedures);
        std::stable_sort(draft_.story.begin() + static_cast<std::ptrdiff_t>(firstConsequence), draft_.story.end(),
                         [&](const Draft::Line& a, const Draft::Line& b) { return orderOf(a) < orderOf(b); });
        tellRecovery();
        for (const ObjectRef row : episode_.consequences)
            draft_.link(Relation::Consequence, row);
        if (draft_.aftermath.empty())
            draft_.aftermath = summary();
    }

private:
    std::pair<Time, Key<EventRow>> orderOf(const Draft::Line& line) const {
        return {diagnosis_.shown(line.at), line.at.event};
    }

    /// Names the input, if it is not that of the cause.
    std::string attributed(const Symptom& symptom, const std::string& text) const {
        if (symptom.at.source == episode_.cause.at.source)
            return text;
        return fmt::format("[{}] {}", sourceName(trace_, symptom.at.source), text);
    }

    void tellClues() {
        const Symptom& cause = episode_.cause;
        for (const Symptom& again : episode_.repeats) {
            const std::int64_t untold = episode_.count - cause.count - std::ssize(episode_.repeats) + 1;
            const bool isLast = &again == &episode_.repeats.back();
            const std::string qp = again.qpn && again.qpn != cause.qpn ? fmt::format(", on QPN {:#x}", *again.qpn) : "";
            draft_.tell(StoryPart::Cause, again.at,
                        isLast && untold > 1 ? fmt::format("The same {} more times, from here on.", formatCount(untold))
                                             : fmt::format("The same again{}.", qp),
                        again.row);
        }
        for (const Symptom& clue : episode_.clues) {
            std::string text = symptomInWords(trace_, clue);
            if (clue.kind == SymptomKind::Completion && clue.isLogged && !cause.isLogged)
                text =
                    fmt::format("The log states the same failure: {}status {}. Its clock is only close to the trace's.",
                                clue.qpn ? fmt::format("QP {}, ", *clue.qpn) : "", *clue.code);
            else if (clue.failure && clue.isLogged)
                text = fmt::format("{} states {} again.", trace_.text(clue.driver),
                                   clue.failure == cause.failure ? "this failure" : "that later failure");
            else
                text = attributed(clue, text);
            draft_.tell(StoryPart::Clue, clue.at, text, clue.row);
        }
    }

    void tellFlushes() {
        constexpr std::size_t mostNamed = 3;
        if (toll_.flushes.empty())
            return;
        const std::int64_t total = totalOf(toll_.flushes);
        const auto queueOf = [&](const FlushedRequests& group) {
            const Number id = trace_.get(group.cq, &Cq::kernelId);
            return id ? fmt::format(" on CQ {}", *id) : "";
        };
        std::vector<std::string> groups;
        for (const FlushedRequests& group : toll_.flushes)
            if (toll_.flushes.size() <= mostNamed)
                groups.push_back(formatCount(group.count, kindInWords(group.kind)) + queueOf(group));
        const FlushedRequests& first =
            *std::ranges::min_element(toll_.flushes, {}, [](auto& each) { return each.first.event; });
        const std::string text = groups.size() == 1
                                     ? fmt::format("{} {} flushed{}.", formatCount(total, kindInWords(first.kind)),
                                                   total == 1 ? "was" : "were", queueOf(first))
                                     : fmt::format("{} requests were flushed{}{}.", formatCount(total),
                                                   groups.empty() ? "" : ": ", listInWords(groups));
        draft_.tell(StoryPart::Consequence, first.first, text, first.firstRequest);
    }

    void tellFollowers() {
        for (const auto& [first, count] : episode_.followers) {
            std::string text = symptomInWords(trace_, first);
            if (first.kind == SymptomKind::Flush)
                text =
                    fmt::format("{} flushed{}.", formatCount(count, "request was", "requests were"),
                                first.at.source == episode_.cause.at.source && first.at.event < episode_.cause.at.event
                                    ? ": a consequence, although it is printed before the cause"
                                    : "");
            else if (count > 1)
                text.insert(text.size() - 1, fmt::format(" ({})", howOften(count).substr(1)));
            const bool isOfRecovery = first.kind == SymptomKind::Reconnecting ||
                                      (first.kind == SymptomKind::ConnectFailed && episode_.cause.kind != first.kind);
            draft_.tell(isOfRecovery ? StoryPart::Recovery : StoryPart::Consequence, first.at, attributed(first, text),
                        first.row);
        }
    }

    void tellOtherEnd() {
        if (episode_.connections.empty() || episode_.cause.kind == SymptomKind::ConnectFailed)
            return;
        const Key<Connection> own = episode_.connections.front();
        const Connection& near = episodes_.connection(own);
        if (near.end && (episode_.cause.isLogged || episode_.connections.size() > 1))
            draft_.tell(StoryPart::Consequence, {near.source, near.end},
                        fmt::format("{}{} ended.", formatCount(std::ssize(episode_.connections), "connection"),
                                    towardsPeer(trace_, near)),
                        own);
        const Connection& far = episodes_.connection(near.peer);
        if (!far.end)
            return;
        std::int64_t flushed = 0;
        for (const FlushedRequests& group : toll_.otherFlushes)
            flushed += trace_.get(group.cq, &Cq::connection) == near.peer ? group.count : 0;
        draft_.tell(StoryPart::Consequence, {far.source, far.end},
                    fmt::format("The {}'s end was closed{}.", far.side == Side::Client ? "client" : "server",
                                flushed > 0 ? ", which flushed " + formatCount(flushed, "request") + " there" : ""),
                    near.peer);
    }

    /// "took 23.198 s", "failed with -110, ETIMEDOUT after 6.031 s".
    std::string fateOf(const Rpc& rpc) const {
        const std::string after = rpc.duration() ? " after " + formatDuration(rpc.duration()) : "";
        if (rpc.outcome == RpcOutcome::Failed)
            return fmt::format("{}failed{} ({})", rpc.connection || !rpc.start ? "" : "was never sent and ", after,
                               errnoInWords(*rpc.status));
        if (rpc.outcome == RpcOutcome::Dropped)
            return "got no reply from this server";
        if (rpc.outcome == RpcOutcome::InProgress)
            return "was still waiting when the trace ended";
        return rpc.duration() ? "took " + formatDuration(rpc.duration()) : "was held up";
    }

    void tellRpcs(const std::vector<ProcedureFigures>& procedures) {
        if (toll_.rpcs.empty())
            return;
        const Rpc rpc = trace_.row(toll_.rpcs.front());
        std::int64_t all = 0;
        for (const ProcedureFigures& procedure : procedures)
            all += procedure.source == rpc.source && procedure.side == rpc.side ? procedure.count : 0;
        const std::string unfinished =
            toll_.unfinishedRpcs > 0 ? fmt::format(", and {} had not finished", formatCount(toll_.unfinishedRpcs)) : "";
        const std::string resent =
            rpc.transmissions > 1 ? fmt::format("was sent{} and ", howOften(*rpc.transmissions)) : "";
        const std::string share =
            all <= 1 && toll_.rpcCount == 1
                ? "The only RPC suffered."
                : fmt::format("{} of {} suffered; {} failed{}.", formatCount(toll_.rpcCount),
                              formatCount(std::max(all, toll_.rpcCount), "RPC"),
                              toll_.failedRpcs > 0 ? formatCount(toll_.failedRpcs) : "none", unfinished);
        draft_.tell(StoryPart::Consequence,
                    {rpc.source, rpc.until.valueOr(trace_.source(rpc.source).end), rpc.lastEvent},
                    fmt::format("{} {}{}{} {}{}.", share, toll_.rpcCount > 1 ? "The longest, " : "",
                                rpcInWords(trace_, rpc), rpc.xid || toll_.rpcCount > 1 ? "," : "", resent, fateOf(rpc)),
                    toll_.rpcs.front());
    }

    void tellRecovery() {
        const Connection& replacement = episodes_.connection(episode_.replacement);
        const Key<Connection> firstTry = episode_.attempts.empty() ? episode_.replacement : episode_.attempts.front();
        const Connection& tried = episodes_.connection(firstTry);
        if (tried.start && tried.side == Side::Client && episode_.cause.kind != SymptomKind::ConnectFailed) {
            const auto place = std::ranges::find_if(draft_.story, [&](const Draft::Line& line) {
                return line.part == StoryPart::Recovery && !trace_.source(line.at.source).isLog();
            });
            const auto offset = place - draft_.story.begin();
            draft_.tell(StoryPart::Recovery, {tried.source, tried.start}, "Reconnecting began.", firstTry);
            std::rotate(draft_.story.begin() + offset, draft_.story.end() - 1, draft_.story.end());
        }
        if (replacement.established) {
            const bool hasBeginning = tried.start && tried.side == Side::Client;
            draft_.tell(
                StoryPart::Recovery, {replacement.source, replacement.established},
                fmt::format("{}{}{}.",
                            replacement.side == Side::Client ? "Reconnecting succeeded" : "The client connected again",
                            hasBeginning ? ", " + formatDuration(replacement.established - tried.start) + " later" : "",
                            replacement.qpNum ? fmt::format(", on QP {}", *replacement.qpNum) : ""),
                episode_.replacement);
        } else if (episode_.replacement) {
            draft_.tell(StoryPart::Recovery, {replacement.source, replacement.start},
                        "RPCs went on over a new connection.", episode_.replacement);
        }
        if (const auto& recovery = episode_.recovery)
            draft_.tell(StoryPart::Recovery, recovery->at, attributed(*recovery, symptomInWords(trace_, *recovery)),
                        recovery->row);
    }

    std::string recoveryClause() const {
        const Connection& replacement = episodes_.connection(episode_.replacement);
        const Time cause = diagnosis_.shown(episode_.cause.at);
        if (episode_.recovery && !episode_.isRecovered)
            return fmt::format("it reconnected {} but failed again", roughlyWhen(trace_, episode_.recovery->at));
        const Time back = episode_.recovery ? diagnosis_.shown(episode_.recovery->at)
                                            : trace_.shown(replacement.source, replacement.established);
        if (episode_.recovery && (!episode_.relapses.empty() || !back || back <= cause))
            return "it reconnected " + roughlyWhen(trace_, episode_.recovery->at);
        const Time began =
            episodes_.connection(episode_.attempts.empty() ? episode_.replacement : episode_.attempts.front()).start;
        if (!episode_.cause.isLogged && replacement.side == Side::Client && replacement.established && began &&
            began < episode_.cause.at.time + 100ms)
            return "reconnecting took " + formatDuration(replacement.established - began);
        if (back && back > cause && !trace_.source(episode_.cause.at.source).countsTicks)
            return "the connection was back after " + formatDuration(back - cause);
        if (episode_.replacement)
            return "a new connection took over";
        if (episode_.countOf(SymptomKind::GaveUp) > 0)
            return "the driver gave up on the peer";
        if (episode_.cause.kind == SymptomKind::ConnectFailed)
            return {};
        const auto hasEnded = [&](Key<Connection> attempt) {
            return static_cast<bool>(episodes_.connection(attempt).end);
        };
        if (!episode_.attempts.empty() && std::ranges::none_of(episode_.attempts, hasEnded))
            return "reconnecting had only begun";
        if (!episode_.attempts.empty() || episode_.countOf(SymptomKind::ConnectFailed) > 0)
            return "reconnecting failed";
        if (episode_.connections.empty())
            return episode_.countOf(SymptomKind::Recovery) > 0 ? "the driver began error recovery" : "";
        return "the trace shows no new connection";
    }

    std::string summary() const {
        std::vector<std::string> effects;
        if (const std::int64_t flushes = std::max(totalOf(toll_.flushes), episode_.countOf(SymptomKind::Flush)))
            effects.push_back(formatCount(flushes, "flush", "flushes") + " followed");
        const Rpc longest = trace_.row(toll_.rpcs.empty() ? Key<Rpc>() : toll_.rpcs.front());
        if (toll_.rpcCount == 1)
            effects.push_back(fmt::format("one {} {}", procedureOf(trace_, longest), fateOf(longest)));
        else if (toll_.failedRpcs > 0)
            effects.push_back(formatCount(toll_.failedRpcs, "RPC") + " failed");
        else if (toll_.rpcCount > 0)
            effects.push_back(
                fmt::format("{} RPCs were held up{}", formatCount(toll_.rpcCount),
                            longest.duration() ? " for as long as " + formatDuration(longest.duration()) : ""));
        std::string text = fmt::format("{}", fmt::join(effects, ", and "));
        if (const std::string recovery = recoveryClause(); !recovery.empty())
            text += (text.empty() ? "" : "; ") + recovery;
        return text.empty() ? text : capitalized(text) + ".";
    }

    Diagnosis& diagnosis_;
    const Case& trace_;
    const Episodes& episodes_;
    const Episode& episode_;
    Draft& draft_;
    const Toll& toll_;
};

} // namespace

void tellAftermaths(Diagnosis& diagnosis, Episodes& episodes) {
    std::map<const Episode*, Toll> tolls = tollsOf(diagnosis, episodes);
    const std::vector<ProcedureFigures> procedures = diagnosis.trace().all<ProcedureFigures>();
    for (const Episode& episode : episodes.all())
        if (episode.draft && !episode.isClaimed)
            Teller(diagnosis, episodes, episode, tolls[&episode]).tell(procedures);
}

} // namespace rdmascope
