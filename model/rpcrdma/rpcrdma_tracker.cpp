#include "model/rpcrdma/rpcrdma_tracker.h"

#include "model/rpcrdma/sequencer.h"
#include "model/rpcrdma/step_decoder.h"
#include "model/rpcrdma/step_router.h"

namespace rdmascope {
namespace {

class RpcRdmaTracker : public Tracker {
public:
    RpcRdmaTracker(Tables& tables, Key<Source> source) : host_(tables, source) {}

    bool wants(TypeId id, const EventType& type) override {
        decoders_.resize(static_cast<std::size_t>(id) + 1);
        const Dialect* dialect = type.encoding == Encoding::Log ? nullptr : dialectOf(type.name);
        if (!dialect)
            return false;
        host_.noteRecorded(dialect->start.action);
        decoders_.back() = StepDecoder(*dialect, type);
        return decoders_.back().isUseful();
    }

    void onEvent(const TrackedEvent& event) override {
        if (event.time)
            sequencer_.offer(decoders_[static_cast<std::size_t>(event.type)].decode(event, host_.tables));
    }

    void onGap(const LostEvents& gap) override { host_.addGap(gap); }

    void finish(Time end) override {
        sequencer_.release();
        router_.finish(end);
    }

private:
    Host host_;
    StepRouter router_{host_};
    Sequencer<StepRouter> sequencer_{router_};
    std::vector<StepDecoder> decoders_;
};

} // namespace

std::unique_ptr<Tracker> makeRpcRdmaTracker(Tables& tables, Key<Source> source) {
    return std::make_unique<RpcRdmaTracker>(tables, source);
}

} // namespace rdmascope
