#include "model/findings/phrases.h"
#include "model/findings/rpc_group.h"
#include "model/findings/rules/rules.h"

namespace rdmascope {

/// Most are told under the fault that ended their connection. These are the ones whose fault was not recorded.
void findRetransmittedRpcs(Diagnosis& diagnosis, Episodes& episodes) {
    const Case& trace = diagnosis.trace();
    RpcGroups groups;
    for (const RpcAttempt& attempt : trace.all<RpcAttempt>())
        if (attempt.number == 1 && !episodes.explains(attempt.rpc))
            groups[{attempt.source, attempt.connection}].add(attempt.rpc,
                                                             trace.get(attempt.rpc, &Rpc::send) - attempt.send);
    for (auto& [place, group] : groups) {
        Draft& draft = group.raise(diagnosis, episodes, "rpc-retransmitted", Severity::Warning);
        const Rpc rpc = trace.row(group.worst());
        const std::string peer = towardsPeer(trace, episodes.connection(place.second));
        const std::string what = group.size() == 1
                                     ? fmt::format("one {}{} was sent again", procedureOf(trace, rpc), peer)
                                     : fmt::format("{} RPCs{} were sent again", formatCount(group.size()), peer);
        const std::string wait = formatDuration(group.worstHarm());
        draft.at = {rpc.source, rpc.send, trace.get(rpc.sendRequest, &WorkRequest::postEvent)};
        draft.connection = place.second;
        draft.title = capitalized(what);
        draft.headline = headlineOf(trace, draft.at, what, 1,
                                    fmt::format(", {}{} after the first try", group.size() > 1 ? "up to " : "", wait));
        draft.aftermath =
            "The client does that only on a new connection, but the trace does not show why the old one ended.";
        draft.explanation = sentences({draft.title + ".", draft.aftermath});
        draft.advice = "Record rdma_cma:* and the completion events to see why the connection ends. If the wait equals "
                       "the mount's timeo, the server did not answer in time.";
        draft.tell(StoryPart::Cause, draft.at,
                   fmt::format("{}, left for the last of {} times, {} after the first.", rpcInWords(trace, rpc),
                               *rpc.transmissions, wait),
                   group.worst());
    }
}

} // namespace rdmascope
