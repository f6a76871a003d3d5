#include "model/findings/failed_completion.h"
#include "model/findings/phrases.h"
#include "model/findings/rules/rules.h"

namespace rdmascope {

void findReceiverNotReady(Diagnosis& diagnosis, Episodes& episodes) {
    const Case& trace = diagnosis.trace();
    for (Episode* episode : episodes.unraised({SymptomKind::Completion})) {
        if (episode->cause.code != codes::rnrRetryExceeded)
            continue;
        const FailedCompletion failed(trace, *episode);
        Draft& draft =
            failed.raise(episodes, "receiver-not-ready", peerInWords(trace, episode->cause) + " had no Receive posted",
                         failed.request() + " found no Receive posted for it");
        if (isNfs(trace, episodes.connection(episode->cause.connection)))
            draft.explanation +=
                " RPC-over-RDMA does not retry in this case, so one empty Receive Queue ends the connection.";
    }
}

} // namespace rdmascope
