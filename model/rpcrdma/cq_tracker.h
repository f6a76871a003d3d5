#pragma once

#include "model/rpcrdma/host.h"

namespace rdmascope {

/// The lives of completion queues, and their polling.
class CqTracker {
public:
    explicit CqTracker(Host& host) : host_(host), polls_(host.tables.writer<CqPoll>()) {}

    /// None if the id has not been seen, or was freed.
    Key<Cq> find(const Step& step) const;
    /// The CQ that a step names. Without an id, it is the one that stands for the step's side and direction.
    Key<Cq> cqOf(const Step& step) { return stateOf(step).cq; }
    /// The same for a post or a completion, which tells what the CQ is used for.
    Key<Cq> queueOf(const Step& step);

    void onAllocated(const Step& step);
    void onScheduled(const Step& step) { stateOf(step).scheduled = step.time; }
    void onProcessed(const Step& step);
    void onPolled(const Step& step);
    Key<Cq> onDrained(const Step& step);
    Key<Cq> onFreed(const Step& step);

private:
    struct State {
        Key<Cq> cq;
        Time scheduled; ///< Since the last polling pass.
        Key<CqPoll> pass;
        bool isDrained = false;
    };

    State& stateOf(const Step& step);

    Host& host_;
    TableWriter<CqPoll> polls_;
    absl::flat_hash_map<std::int64_t, State> live_;
    /// Steps come in runs on one CQ. Whatever changes `live_` renews or forgets these.
    std::int64_t lastId_ = nullCell;
    State* last_ = nullptr;
};

} // namespace rdmascope
