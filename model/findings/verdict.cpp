#include "model/findings/verdict.h"

#include "model/findings/checks.h"
#include "model/findings/phrases.h"
#include "model/hfi1/rows.h"
#include "model/logs/rows.h"
#include "model/query/recorded_events.h"

#include <algorithm>

namespace rdmascope {
namespace {

/// Lower leads. A flaw of the recording leads only if there is no fault, a note after that, and a hint never.
std::optional<int> precedenceOf(const Case& trace, const Finding& finding) {
    if (finding.severity == Severity::Info)
        return trace.text(finding.rule) == "tid-not-used" ? std::nullopt : std::optional(2);
    return trace.text(finding.rule) == "trace-incomplete" ? 1 : 0;
}

bool hasAnythingToCheck(const Case& trace) {
    if (isOnlyLogs(trace))
        return trace.count<EventRow>() > 0;
    const std::int64_t rows = trace.count<Cq>() + trace.count<WorkRequest>() + trace.count<Rpc>() +
                              trace.count<MrUse>() + trace.count<Connection>() + trace.count<StatusRow>() +
                              trace.count<TidRequest>();
    return rows > 0;
}

std::string nothingFound(const Case& trace) {
    if (trace.count<EventRow>() == 0)
        return "There is nothing to check: no events were recorded.";
    if (isOnlyLogs(trace))
        return "No problems found. No line of the log reports an RDMA failure.";
    if (!hasAnythingToCheck(trace))
        return "Nothing could be checked: the trace has no RDMA events about requests, CQs, MRs or connections.";
    return "No problems found.";
}

std::vector<std::string> uncheckedIn(const Case& trace) {
    const std::vector<Check> checks = checksOf(trace);
    if (checks.empty())
        return {"A log shows only what the drivers chose to print. Latencies, MRs and the pairing of requests need a "
                "trace."};
    std::vector<std::string> unchecked;
    for (const Check& check : checks)
        if (check.result == CheckResult::NotChecked)
            unchecked.push_back(check.name + ": " + check.note);
    const std::vector<Connection> connections = trace.all<Connection>();
    const auto isStorage = [&](const Connection& each) { return each.protocol && !isNfs(trace, each); };
    const auto storage = std::ranges::find_if(connections, isStorage);
    if (storage != connections.end() &&
        std::ranges::none_of(trace.sources(), [](const Source& each) { return each.logLines > 0; }))
        unchecked.push_back(
            fmt::format("{} reports its timeouts and errors only in the kernel log: add this host's dmesg.",
                        trace.text(storage->protocol)));
    if (std::ranges::any_of(trace.sources(), [](const Source& each) { return each.countsTicks != 0; }))
        unchecked.emplace_back("Slow and unanswered RPCs: the trace's clock counts ticks, not seconds.");
    return unchecked;
}

} // namespace

Verdict verdictOf(const Case& trace) {
    Verdict verdict{
        .text = nothingFound(trace), .isChecked = hasAnythingToCheck(trace), .unchecked = uncheckedIn(trace)};
    std::optional<int> best;
    const auto visit = [&](Key<Finding> key, const Finding& finding) {
        verdict.errors += finding.severity == Severity::Error;
        verdict.warnings += finding.severity == Severity::Warning;
        verdict.severity = std::max(verdict.severity, finding.severity);
        if (const std::optional<int> precedence = precedenceOf(trace, finding);
            precedence && (!best || precedence < best)) {
            best = precedence;
            verdict.finding = key;
            verdict.text = sentences({trace.text(finding.headline), trace.text(finding.aftermath)});
        }
    };
    trace.scan({}, visit, &Finding::severity, &Finding::rule, &Finding::headline, &Finding::aftermath);
    return verdict;
}

} // namespace rdmascope
