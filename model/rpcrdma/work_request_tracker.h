#pragma once

#include "model/rpcrdma/host.h"

#include <absl/container/inlined_vector.h>
#include <deque>

namespace rdmascope {

/// Pairs posts with completions. docs/pairing.md gives the rules.
class WorkRequestTracker {
public:
    explicit WorkRequestTracker(Host& host) : host_(host) {}

    bool hasOpenPost(const Step& completion, Key<Cq> cq) const;
    /// The CQ of a FastReg or LocalInv may not be known yet.
    Key<WorkRequest> onPost(const Step& step, Key<Cq> cq, Key<Rpc> rpc);
    Key<WorkRequest> onCompletion(const Step& step, Key<Cq> cq);
    /// The requests that a failed post of this kind took with it: a Send with its FastRegs, or LocalInvs.
    std::vector<Key<WorkRequest>> openPostsOf(Key<Rpc> rpc, WrKind kind);
    /// A later completion still overrides this, since part of a chain may have been accepted.
    void failPost(Key<WorkRequest> request, Time time);
    /// For a request whose end is implied by something other than a later Send.
    void retireUnsignaled(Key<WorkRequest> request, Time time);
    /// The successful Receive completion that a server's event names by its CQ and cid.
    Key<WorkRequest> lastReceived(const Step& step, Key<Cq> cq) const;
    void onTeardown(Key<Cq> cq, Time time);
    void finish();

private:
    struct OpenPost {
        Key<WorkRequest> request;
        std::int64_t order = 0; ///< Its place in the send queue, or its batch of Receives.
    };
    /// A cid names a buffer, so one slot sees many requests.
    struct Slot {
        absl::InlinedVector<OpenPost, 1> open;
        Time lastEvent;
        Key<WorkRequest> lastCompleted;
        std::int32_t completingPid = unknownId;
    };
    struct Queued {
        Key<WorkRequest> request;
        std::int64_t order = 0;
        std::int32_t pid = unknownId;
    };
    using Slots = absl::flat_hash_map<std::uint64_t, Slot>;
    struct Queue {
        Slots slots;
        std::deque<Queued> sendQueue;
        std::int64_t newestCompletedBatch = 0;
        std::size_t slotLimit = 1024;
        bool forgotSlots = false;
    };

    Queue& queueOf(Key<Cq> cq);
    Slots& slotsOf(WrKind kind, Key<Cq> cq);
    const Slot* findSlot(const Step& step, WrKind kind, Key<Cq> cq) const;
    bool claimsEarlyCompletion(const Step& post, Slot& slot);
    void dropStale(Slot& slot, Key<Cq> cq, Time now, std::size_t keep);
    void enqueue(Key<WorkRequest> request, Key<Cq> cq, std::int64_t order, std::int32_t pid);
    void attachToSend(Key<WorkRequest> send, Key<Cq> cq, const Step& step);
    Key<WorkRequest> addOrphan(const Step& step, Key<Cq> cq, Time lastEvent);
    void passEarlier(Queue& queue, const OpenPost& completed, Time time);
    void endChained(Key<WorkRequest> send, Time time);
    /// Takes a request out of its slot: no completion can close it any more.
    void withdraw(Key<WorkRequest> request);
    void giveUp(Key<WorkRequest> request, WrOutcome outcome, Time time);

    Host& host_;
    std::vector<std::unique_ptr<Queue>> queues_;
    Slots mrSlots_;
    absl::flat_hash_map<std::int64_t, std::vector<Key<WorkRequest>>> writesOfSend_;
    absl::flat_hash_map<std::pair<Side, WrKind>, Time> firstPost_;
    std::int64_t order_ = 0;
    std::int64_t chainedWrites_ = 0;
    std::int64_t completedWrites_ = 0;
};

} // namespace rdmascope
