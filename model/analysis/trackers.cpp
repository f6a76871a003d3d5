#include "model/analysis/tracker.h"
#include "model/hfi1/tid_tracker.h"
#include "model/hfi1/verbs_tracker.h"
#include "model/logs/debug_rpc_tracker.h"
#include "model/logs/event_status_tracker.h"
#include "model/logs/log_tracker.h"
#include "model/rpcrdma/rpcrdma_tracker.h"

namespace rdmascope {

std::vector<std::unique_ptr<Tracker>> makeTrackers(Tables& tables, Key<Source> source) {
    std::vector<std::unique_ptr<Tracker>> trackers;
    trackers.push_back(makeRpcRdmaTracker(tables, source));
    trackers.push_back(std::make_unique<EventStatusTracker>(tables, source));
    trackers.push_back(std::make_unique<LogTracker>(tables, source));
    trackers.push_back(std::make_unique<DebugRpcTracker>(tables, source));
    trackers.push_back(makeTidTracker(tables, source));
    trackers.push_back(makeVerbsTracker(tables, source));
    return trackers;
}

} // namespace rdmascope
