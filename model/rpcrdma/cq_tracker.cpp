#include "model/rpcrdma/cq_tracker.h"

namespace rdmascope {
namespace {

CqRole roleFor(WrKind kind) {
    return kind == WrKind::Receive ? CqRole::Receive : CqRole::Send;
}

/// Real ids are unsigned, which leaves the negative numbers for queues that have none.
std::int64_t liveIdOf(const Step& step) {
    return step.cq ? *step.cq
                   : -(static_cast<std::int64_t>(step.side) * 4 + static_cast<std::int64_t>(roleFor(step.kind)));
}

} // namespace

Key<Cq> CqTracker::find(const Step& step) const {
    if (liveIdOf(step) == lastId_)
        return last_->cq;
    const auto known = live_.find(liveIdOf(step));
    return known == live_.end() ? Key<Cq>() : known->second.cq;
}

CqTracker::State& CqTracker::stateOf(const Step& step) {
    if (const std::int64_t id = liveIdOf(step); id != std::exchange(lastId_, id))
        last_ = &live_[id];
    State& state = *last_;
    if (!state.cq) {
        state.cq =
            host_.cqs.open({.source = host_.source, .kernelId = step.cq, .firstEvent = step.event, .from = step.time});
        host_.ownCqs.push_back(state.cq);
    }
    Time& until = host_.cqs[state.cq].until;
    until = std::max(until, step.time);
    host_.link(step.event).cq = state.cq;
    return state;
}

Key<Cq> CqTracker::queueOf(const Step& step) {
    const Key<Cq> key = cqOf(step);
    Cq& cq = host_.cqs[key];
    const CqRole role = roleFor(step.kind);
    if (cq.side == step.side && cq.role == role)
        return key;
    if (cq.side == Side::Unknown) {
        cq.side = step.side;
        cq.role = role;
    } else {
        cq.role = cq.role == role ? role : CqRole::Both;
        cq.isAmbiguous = 1;
        host_.hasSeveralDevices = true;
    }
    return key;
}

void CqTracker::onAllocated(const Step& step) {
    bool isAmbiguous = false;
    if (const auto old = live_.find(liveIdOf(step)); old != live_.end()) {
        Cq& cq = host_.cqs[old->second.cq];
        const bool hasEnded = old->second.isDrained || (cq.connection && host_.connections[cq.connection].end);
        isAmbiguous = !hasEnded && !host_.lostSince(cq.until);
        cq.isAmbiguous |= isAmbiguous;
        host_.hasSeveralDevices |= isAmbiguous;
        live_.erase(old);
        lastId_ = nullCell;
    }
    const Key<Cq> key = cqOf(step);
    Cq& cq = host_.cqs[key];
    cq.alloc = step.time;
    cq.size = step.count;
    cq.vector = step.detail;
    cq.pollContext = step.name;
    cq.isAmbiguous = isAmbiguous;
    host_.thread().allocated.push_back(key);
}

void CqTracker::onProcessed(const Step& step) {
    State& state = stateOf(step);
    // The kernel counts from a stamp that only the scheduling events set, so without one its figure is stale.
    const Time scheduled = std::exchange(state.scheduled, {});
    constexpr std::int64_t mostMicroseconds = std::int64_t{1} << 50;
    const bool isValid = scheduled && !host_.lostSince(scheduled) && step.detail >= 0 && step.detail < mostMicroseconds;
    state.pass =
        polls_.add({host_.source, state.cq, step.time, {}, isValid ? *step.detail * 1000 : Number(), step.event});
}

void CqTracker::onPolled(const Step& step) {
    State& state = stateOf(step);
    if (!state.pass)
        state.pass = polls_.add({host_.source, state.cq, step.time, {}, {}, step.event});
    Number& completions = polls_[state.pass].completions;
    completions = completions.valueOr(0) + std::clamp<std::int64_t>(step.count.valueOr(0), 0, 1 << 30);
    if (step.count < step.detail)
        state.pass = {};
}

Key<Cq> CqTracker::onDrained(const Step& step) {
    State& state = stateOf(step);
    state.isDrained = true;
    return state.cq;
}

Key<Cq> CqTracker::onFreed(const Step& step) {
    const Key<Cq> key = cqOf(step);
    host_.cqs[key].free = step.time;
    live_.erase(liveIdOf(step));
    lastId_ = nullCell;
    return key;
}

} // namespace rdmascope
