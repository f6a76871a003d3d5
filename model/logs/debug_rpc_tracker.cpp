#include "model/logs/debug_rpc_tracker.h"

#include <algorithm>

namespace rdmascope {
namespace {

/// A client has 128 slots for each transport.
constexpr std::size_t mostCalls = 1024;
constexpr std::size_t mostChunks = 256;

Number plusBytes(Number total, Number more) {
    return total.valueOr(0) + std::clamp<std::int64_t>(more.valueOr(0), 0, std::numeric_limits<std::int32_t>::max());
}

} // namespace

DebugRpcTracker::DebugRpcTracker(Tables& tables, Key<Source> source)
    : tables_(tables), source_(source), rpcs_(tables.writer<Rpc>()), chunks_(tables.writer<MrUse>()),
      logged_(tables.writer<LoggedRpc>()) {}

void DebugRpcTracker::onEvent(const TrackedEvent& event) {
    const std::optional<DebugLine> line = parseDebugLine(event.payload);
    if (!line)
        return;
    event_ = &event;
    using enum DebugLine::Step;
    switch (line->step) {
    case Reserved: return onReserved(*line);
    case Allocated: return onAllocated(*line);
    case Chunk: return onChunk(*line);
    case Marshaled: return onMarshaled(*line);
    case Replied: return onReplied(*line);
    case Written: return onWritten(*line);
    case Completed:
    case GenericCompleted: return onCompleted(*line);
    case ReplyDetails:
        if (Call* call = newest(&Call::request, std::exchange(lastAnswered_, {})))
            onReplyDetails(*call, *line);
    }
}

/// The generic lines also come from TCP, so they never begin an RPC.
void DebugRpcTracker::onReserved(const DebugLine& line) {
    if (reservations_.size() >= mostCalls)
        reservations_.erase(reservations_.begin());
    reservations_.push_back(line);
}

void DebugRpcTracker::onAllocated(const DebugLine& line) {
    begin(line.task).request = line.request;
}

void DebugRpcTracker::onChunk(const DebugLine& line) {
    const Key<MrUse> chunk = chunks_.add({.source = source_,
                                          .direction = line.direction,
                                          .bytes = line.bytes,
                                          .rkey = line.handle,
                                          .map = event_->time,
                                          .invalidation = Invalidation::Unknown,
                                          .outcome = MrOutcome::NotRecorded,
                                          .offset = line.offset,
                                          .mapEvent = event_->key,
                                          .from = event_->time,
                                          .until = event_->time});
    if (line.task)
        attach(toMarshal(line), chunk);
    else if (unclaimedChunks_.size() < mostChunks)
        unclaimedChunks_.push_back(chunk);
}

void DebugRpcTracker::onMarshaled(const DebugLine& line) {
    Call& call = toMarshal(line);
    for (const Key<MrUse> chunk : std::exchange(unclaimedChunks_, {}))
        attach(call, chunk);
    call.isMarshaled = true;
    Rpc& rpc = touch(call);
    rpc.marshal = rpc.marshal.valueOr(event_->time);
    rpc.callBytes = line.bytes;
    logged_[call.logged].transfer = tables_.intern(line.transfer);
    logged_[call.logged].headerBytes = line.headerBytes;
}

void DebugRpcTracker::onReplied(const DebugLine& line) {
    Call* call = newest(&Call::request, line.request);
    if (!call || call->isAnswered || (line.task && call->task && call->task != line.task))
        call = newest(&Call::task, line.task);
    if (!call || call->isAnswered) {
        call = &begin(line.task);
        rpcs_[call->rpc].start = {};
    }
    call->request = lastAnswered_ = line.request;
    call->isAnswered = call->isMarshaled = true;
    if (line.task)
        rpcs_[call->rpc].taskId = call->task = line.task;
    Rpc& rpc = touch(*call);
    rpc.reply = event_->time;
    rpc.outcome = RpcOutcome::Completed;
    onReplyDetails(*call, line);
}

void DebugRpcTracker::onReplyDetails(Call& call, const DebugLine& line) {
    call.rqst = line.rqst;
    if (line.rqst)
        claimReservation(call, &DebugLine::rqst, line.rqst);
    if (Rpc& rpc = touch(call); line.xid && !call.hasTrueXid)
        rpc.xid = line.xid;
}

void DebugRpcTracker::onWritten(const DebugLine& line) {
    const auto hasHandle = [&](Key<MrUse> chunk) { return chunks_[chunk].rkey == line.handle; };
    const auto call = std::find_if(calls_.rbegin(), calls_.rend(), [&](const Call& candidate) {
        return candidate.isAnswered && std::ranges::any_of(candidate.chunks, hasHandle);
    });
    if (call != calls_.rend()) {
        touch(*call);
        logged_[call->logged].writtenBytes = plusBytes(logged_[call->logged].writtenBytes, line.bytes);
    }
}

void DebugRpcTracker::onCompleted(const DebugLine& line) {
    Call* call = line.rqst ? newest(&Call::rqst, line.rqst) : nullptr;
    call = call ? call : newest(&Call::task, line.task);
    if (!call || !call->isAnswered)
        return;
    Rpc& rpc = rpcs_[call->rpc];
    if (line.step == DebugLine::Step::GenericCompleted) {
        if (rpc.xid == std::int64_t{__builtin_bswap32(static_cast<std::uint32_t>(*line.xid))})
            rpc.xid = line.xid;
        return;
    }
    if (std::exchange(call->isComplete, true))
        return;
    touch(*call).end = event_->time;
    rpc.status = line.bytes;
    if (line.bytes && *line.bytes < 0)
        rpc.outcome = RpcOutcome::Failed;
    else
        rpc.replyBytes = line.bytes;
}

DebugRpcTracker::Call* DebugRpcTracker::newest(Number Call::*key, Number value) {
    const auto found =
        std::find_if(calls_.rbegin(), calls_.rend(), [&](const Call& call) { return call.*key == value; });
    return value && found != calls_.rend() ? &*found : nullptr;
}

DebugRpcTracker::Call& DebugRpcTracker::begin(Number task) {
    if (calls_.size() >= 2 * mostCalls)
        calls_.erase(calls_.begin(), calls_.begin() + mostCalls);
    const Key<Rpc> rpc = rpcs_.add({.source = source_,
                                    .side = Side::Client,
                                    .transport = Transport::Rdma,
                                    .taskId = task,
                                    .start = event_->time,
                                    .outcome = RpcOutcome::NotRecorded,
                                    .firstEvent = event_->key,
                                    .from = event_->time});
    Call& call = calls_.emplace_back(Call{rpc, logged_.add({source_, rpc}), task});
    touch(call);
    if (task)
        claimReservation(call, &DebugLine::task, task);
    return call;
}

void DebugRpcTracker::claimReservation(Call& call, Number DebugLine::*key, Number value) {
    const auto matches = [&](const DebugLine& reserved) { return reserved.*key == value; };
    const auto found = std::find_if(reservations_.rbegin(), reservations_.rend(), matches);
    if (found == reservations_.rend() || call.hasTrueXid)
        return;
    call.hasTrueXid = true;
    rpcs_[call.rpc].xid = found->xid;
    rpcs_[call.rpc].taskId = call.task = found->task;
    std::erase_if(reservations_, matches);
}

/// The RPC that a chunk or marshal line is about.
DebugRpcTracker::Call& DebugRpcTracker::toMarshal(const DebugLine& line) {
    if (Call* known = newest(&Call::task, line.task); known && !known->isAnswered)
        return *known;
    // The header lies inside the request, which is at most a few pages long.
    constexpr std::uint64_t requestSize = 1 << 14;
    const auto distance = [&](const Call& call) {
        return line.header && call.request
                   ? static_cast<std::uint64_t>(*line.header) - static_cast<std::uint64_t>(*call.request)
                   : requestSize;
    };
    Call* oldest = nullptr;
    Call* owner = nullptr;
    int waiting = 0;
    for (Call& call : calls_) {
        if (call.isAnswered || (line.task && call.task))
            continue;
        if (distance(call) < requestSize && (!owner || distance(call) <= distance(*owner)))
            owner = &call;
        if (!call.isMarshaled && waiting++ == 0)
            oldest = &call;
    }
    Call* call = owner && (!owner->isMarshaled || !oldest) ? owner : oldest;
    if (!call) {
        call = &begin(line.task);
        rpcs_[call->rpc].start = {};
    }
    logged_[call->logged].isGuess = call != owner && waiting > 1;
    if (line.task)
        rpcs_[call->rpc].taskId = call->task = line.task;
    return *call;
}

void DebugRpcTracker::attach(Call& call, Key<MrUse> chunk) {
    Rpc& rpc = touch(call);
    // Another attempt offers its chunks afresh.
    if (std::exchange(call.isMarshaled, false)) {
        call.chunks.clear();
        rpc.chunkBytes = {};
        rpc.marshal = {};
    }
    chunks_[chunk].rpc = call.rpc;
    rpc.marshal = rpc.marshal.valueOr(chunks_[chunk].map);
    rpc.chunkBytes = plusBytes(rpc.chunkBytes, chunks_[chunk].bytes);
    if (call.chunks.size() < mostChunks)
        call.chunks.push_back(chunk);
}

Rpc& DebugRpcTracker::touch(const Call& call) {
    Rpc& rpc = rpcs_[call.rpc];
    rpc.lastEvent = event_->key;
    rpc.from = rpc.from.valueOr(event_->time);
    rpc.until = std::max(rpc.until, event_->time);
    return rpc;
}

} // namespace rdmascope
