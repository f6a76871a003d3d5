#include "model/rpcrdma/connection_tracker.h"

#include "model/rpcrdma/connection_steps.h"

namespace rdmascope {

std::vector<Key<Connection>> ConnectionTracker::candidatesFor(const Step& step) {
    const std::string_view peer = host_.tables.text(step.peer);
    std::vector<Key<Connection>> candidates;
    for (const Key<Connection> key : book_.connected()) {
        const Connection& connection = book_[key];
        const std::string_view known = host_.tables.text(connection.peerAddress);
        const bool eitherLacksPort = hostOf(peer) == peer || hostOf(known) == known;
        const bool peerFits =
            peer.empty() || known.empty() || peer == known || (eitherLacksPort && hostOf(peer) == hostOf(known));
        const bool deviceFits = !step.name || !connection.device || step.name == connection.device;
        if (peerFits && deviceFits && (step.side == Side::Unknown || step.side == connection.side))
            candidates.push_back(key);
    }
    return candidates;
}

/// The oldest connection that is being made to the step's peer and passes the test.
Key<Connection> ConnectionTracker::awaited(const Step& step, const std::function<bool(const Connection&)>& isFree) {
    for (const Key<Connection> key : book_.attempts()) {
        const Connection& connection = book_[key];
        if (connection.side == Side::Client && (!step.peer || connection.peerAddress == step.peer) &&
            isFree(connection))
            return key;
    }
    return {};
}

/// None if the step ends a connection that cannot be told yet.
Key<Connection> ConnectionTracker::connectionFor(const Step& step) {
    const Thread& thread = host_.thread();
    const auto isOwn = [&](Key<Connection> key) {
        return key && (!book_[key].peerAddress || book_[key].peerAddress == step.peer);
    };
    switch (step.action) {
    case Action::ConnectBegun: {
        // Old kernels have two events for one beginning.
        const bool isRepeat = thread.lastAction == Action::ConnectBegun && !host_.records(Action::CmEvent);
        const Key<Connection> begun =
            isRepeat ? awaited(step, [](const Connection& each) { return !each.established && !each.end; })
                     : Key<Connection>();
        return begun ? begun : book_.open(step, Side::Client, true);
    }
    case Action::ConnectReturned: {
        const auto isWaiting = [](const Connection& each) { return !each.connectResult && (!each.end || each.cause); };
        const bool isThreads = isOwn(thread.connecting) && isWaiting(book_[thread.connecting]);
        const Key<Connection> key = isThreads ? thread.connecting : awaited(step, isWaiting);
        return key ? key : book_.open(step, Side::Client, false);
    }
    case Action::Disconnected:
        if ((thread.lastAction == Action::CmStep || thread.lastAction == Action::QpDestroyed) && isOwn(thread.closing))
            return thread.closing;
        if (thread.lastAction == Action::ConnectReturned && isOwn(thread.connecting))
            return thread.connecting;
        return {};
    default: break;
    }
    if (!step.local) {
        const Key<Connection> key =
            awaited(step, [](const Connection& each) { return !each.established && !each.end; });
        return !isBeginning(step) ? Key<Connection>() : key ? key : book_.open(step, step.side, true);
    }
    const auto known = byAddresses_.find({step.local, step.peer});
    // Ports get used again, and the event that ends an id may not have been recorded.
    if (known != byAddresses_.end() && !(isBeginning(step) && book_.isDisconnected(known->second)))
        return known->second;
    if (!isBeginning(step))
        return {};
    const Key<Connection> begun = awaited(step, [](const Connection& each) { return !each.localAddress && !each.end; });
    return byAddresses_[{step.local, step.peer}] =
               begun ? begun : book_.open(step, sideShownBy(step), isFirstStep(step));
}

void ConnectionTracker::onStep(const Step& step) {
    const std::string_view peer = host_.tables.text(step.peer);
    const bool isFromRdmaCma = step.action == Action::CmAttached || step.action == Action::CmStep ||
                               step.action == Action::QpDestroyed ||
                               (step.action == Action::CmEvent && step.side == Side::Unknown);
    // A listener has no peer.
    if (isFromRdmaCma && (peer.empty() || peer.ends_with(":0") || !step.local))
        return;
    // The transports' own CM events say again what rdma_cma's do.
    if (step.action == Action::CmEvent && !isFromRdmaCma && !byAddresses_.empty())
        return;
    Thread& thread = host_.thread();
    if (isEnding(step)) {
        thread.closingSince = step.time;
        if (step.action != Action::Disconnected)
            thread.closing = {};
    }
    if (const Key<Connection> key = connectionFor(step))
        return apply(key, step);

    const auto continues = [&](const UnplacedEnd& end) {
        const Step& last = end.steps.back();
        return last.peer == step.peer && (step.local ? end.steps.front().local == step.local
                                                     : last.pid == step.pid && last.action != step.action);
    };
    auto end = std::ranges::find_if(unplaced_, continues);
    if (end == unplaced_.end())
        end = unplaced_.emplace(end);
    end->steps.push_back(step);
    placeByElimination(false);
}

void ConnectionTracker::apply(Key<Connection> key, const Step& step) {
    Thread& thread = host_.thread();
    Connection& connection = book_[key];
    if (connection.side == Side::Unknown)
        connection.side = sideShownBy(step);
    book_.setAddresses(key, step.local, step.peer);
    applyConnectionStep(book_, key, step);
    host_.link(step.event).connection = key;
    if (step.time != thread.time)
        return;
    if (isEnding(step))
        thread.closing = key;
    if (step.action == Action::ConnectReturned)
        thread.connecting = key;
    if (step.action == Action::CmAttached && step.name) {
        host_.hasSeveralDevices |= firstDevice_ && firstDevice_ != step.name;
        firstDevice_ = step.name;
    }
    if (step.action != Action::CmStep)
        return;
    if (step.cmStep == StepKind::IdDestroyed)
        byAddresses_.erase({step.local, step.peer});
    if (step.cmStep == StepKind::QpCreated) {
        thread.connecting = key;
        // Other protocols take their CQs from a pool, which no one connection owns.
        for (const Key<Cq> cq : thread.allocated)
            host_.cqs[cq].device = connection.device;
        if (host_.tables.text(connection.protocol) == rpcOverRdma)
            attachAllocated(key);
        else if (connection.protocol)
            thread.allocated.clear();
    }
}

/// A transport allocates its send CQ and then its receive CQ, on the thread that connects.
void ConnectionTracker::attachAllocated(Key<Connection> key) {
    const std::vector<Key<Cq>> allocated = std::exchange(host_.thread().allocated, {});
    if (allocated.size() < 2)
        return;
    book_.attach(key, allocated[allocated.size() - 2], CqRole::Send);
    book_.attach(key, allocated.back(), CqRole::Receive);
    host_.thread().connecting = key;
}

void ConnectionTracker::onReceivePosted(const Step& step, Key<Cq> cq) {
    const Thread& thread = host_.thread();
    if (host_.cqs[cq].connection || thread.allocated.size() < 2 || thread.allocated.back() != cq)
        return;
    const auto lacksCqs = [](const Connection& each) { return !each.receiveCq && !each.end; };
    Key<Connection> key =
        thread.connecting && lacksCqs(book_[thread.connecting]) ? thread.connecting : Key<Connection>();
    if (!key && step.side == Side::Client)
        key = awaited(step, lacksCqs);
    if (!key)
        key = book_.open({.time = host_.cqs[thread.allocated[thread.allocated.size() - 2]].alloc}, step.side, true);
    book_[key].side = step.side;
    attachAllocated(key);
}

void ConnectionTracker::onPeerSeen(const Step& step, Key<Cq> cq) {
    const Key<Connection> key = host_.cqs[cq].connection;
    if (!key)
        peerOfCq_[cq] = step.peer;
    else if (!book_[key].peerAddress)
        book_.setAddresses(key, {}, step.peer);
}

Key<Connection> ConnectionTracker::ownerOf(const Step& step, Key<Cq> cqKey) {
    const Cq& cq = host_.cqs[cqKey];
    // A queue without an id outlives its connections.
    if (cq.connection && (cq.kernelId || !book_[cq.connection].end || step.action == Action::Complete))
        return cq.connection;
    const auto lacksQueue = [&](Key<Connection> key) {
        const Connection& each = book_[key];
        const Key<Cq> own = cq.role == CqRole::Send ? each.sendCq : each.receiveCq;
        const bool isRpc = !each.protocol || host_.tables.text(each.protocol) == rpcOverRdma;
        const bool mayBeNew = cq.kernelId ? !own && each.start && each.start <= cq.from : true;
        return each.side == cq.side && isRpc && !each.end && mayBeNew;
    };
    const std::vector<Key<Connection>>& all = book_.connected();
    const bool isClear = !cq.kernelId || std::ranges::count_if(all, lacksQueue) == 1;
    const auto found = isClear ? std::find_if(all.rbegin(), all.rend(), lacksQueue) : all.rend();
    const Key<Connection> key = found != all.rend() ? *found : book_.open(step, cq.side, false);
    book_.attach(key, cqKey, cq.role);
    if (const auto peer = peerOfCq_.extract(cqKey))
        book_.setAddresses(key, {}, peer.mapped());
    return key;
}

void ConnectionTracker::join(Key<Connection> key, Key<Cq> cqKey) {
    const Cq& cq = host_.cqs[cqKey];
    if (cq.connection == key || (cq.connection && cq.kernelId) || cq.role == CqRole::Unknown)
        return;
    if (cq.kernelId && (cq.role == CqRole::Send ? book_[key].sendCq : book_[key].receiveCq))
        return;
    book_.attach(key, cqKey, cq.role);
    if (const auto peer = peerOfCq_.extract(cqKey))
        book_.setAddresses(key, {}, peer.mapped());
}

void ConnectionTracker::onFailedCompletion(const Step& step, Key<Cq> cq) {
    if (step.status == flushError) {
        const Key<Connection> key = host_.cqs[cq].connection;
        const bool wasEnding = key && book_[key].end;
        book_.addFlush(cq, step);
        if (key && !wasEnding)
            placeByElimination(false);
        return;
    }
    const Key<Connection> key = ownerOf(step, cq);
    book_.addStep(key, step, StepKind::CompletionError, step.status, step.detail);
    book_.fail(key, step, EndReason::CompletionError, step.status);
}

void ConnectionTracker::onCqEnding(const Step& step, Key<Cq> cqKey) {
    Thread& thread = host_.thread();
    const Cq& cq = host_.cqs[cqKey];
    const bool isDrain = step.action == Action::CqDrained;
    // One thread drains a connection's two CQs, one after the other.
    const Key<Cq> sibling =
        isDrain && thread.lastAction == Action::CqDrained ? std::exchange(thread.drained, {}) : Key<Cq>();
    if (isDrain && !sibling)
        thread.drained = cqKey;
    if (sibling && sibling != cqKey) {
        const Cq& other = host_.cqs[sibling];
        const bool bothUsed = cq.role != CqRole::Unknown && other.role != CqRole::Unknown;
        if (cq.connection || other.connection)
            cq.connection ? join(cq.connection, sibling) : join(other.connection, cqKey);
        else if (bothUsed || cq.role != CqRole::Unknown)
            join(ownerOf(step, cqKey), sibling);
        else if (other.role != CqRole::Unknown)
            ownerOf(step, sibling);
    }
    const Key<Connection> key = cq.connection ? cq.connection
                                : sibling     ? host_.cqs[sibling].connection
                                              : Key<Connection>();
    if (!key)
        return;
    thread.closingSince = step.time;
    thread.closing = key;
    const auto sameThread = [&](const UnplacedEnd& end) { return end.steps.back().pid == step.pid; };
    if (const auto end = std::ranges::find_if(unplaced_, sameThread);
        end != unplaced_.end() && !book_[key].localAddress)
        place(static_cast<std::size_t>(end - unplaced_.begin()), key);
    book_.addStep(key, step, isDrain ? StepKind::CqDrained : StepKind::CqFreed, step.cq);
    book_.noteEnd(key, step.time);
    placeByElimination(false);
}

std::vector<Key<Connection>> ConnectionTracker::ownersOf(const UnplacedEnd& end) {
    Step first = end.steps.front();
    first.side =
        first.action == Action::Disconnected || first.action == Action::DisconnectInjected ? Side::Client : first.side;
    std::vector<Key<Connection>> owners = candidatesFor(first);
    if (!first.local)
        return owners;
    const std::string_view protocol = protocolOf(host_.tables.text(first.local), host_.tables.text(first.peer));
    const bool isServer = protocolOf(host_.tables.text(first.local), {}) == rpcOverRdma;
    std::erase_if(owners, [&](Key<Connection> key) {
        const Connection& each = book_[key];
        const bool isOtherSide = protocol == rpcOverRdma && (each.side == Side::Server) != isServer;
        return each.localAddress || isOtherSide || (!protocol.empty() && protocol != rpcOverRdma);
    });
    return owners;
}

void ConnectionTracker::place(std::size_t unplaced, Key<Connection> key) {
    const UnplacedEnd end = std::move(unplaced_[unplaced]);
    unplaced_.erase(unplaced_.begin() + static_cast<std::ptrdiff_t>(unplaced));
    const Step& first = end.steps.front();
    if (!key)
        key = book_.open(first, sideShownBy(first), false);
    if (first.local && end.steps.back().cmStep != StepKind::IdDestroyed)
        byAddresses_[{first.local, first.peer}] = key;
    for (const Step& step : end.steps)
        apply(key, step);
}

/// An end belongs to the one connection that is visibly ending. If none can be its owner, it is a connection itself.
void ConnectionTracker::placeByElimination(bool isFinal) {
    constexpr std::size_t mostUnplaced = 64;
    for (std::size_t index = 0; index < unplaced_.size();) {
        const std::vector<Key<Connection>> owners = ownersOf(unplaced_[index]);
        std::vector<Key<Connection>> ending = owners;
        std::erase_if(ending, [&](Key<Connection> key) { return !book_[key].end && !book_[key].cause; });
        const bool isOver = isFinal || unplaced_.size() > mostUnplaced;
        const bool isOnlyOne = owners.size() == 1 && (isOver || !unplaced_[index].steps.front().local);
        if (ending.size() == 1 || (isOver && !ending.empty()))
            place(index, ending.front());
        else if (isOnlyOne)
            place(index, owners.front());
        else if (owners.empty() || isOver)
            place(index, {});
        else
            ++index;
    }
}

void ConnectionTracker::finish() {
    // A side's last two loose queues, one of each role, can only be one connection's.
    for (const Side side : {Side::Client, Side::Server}) {
        std::vector<Key<Cq>> sends;
        std::vector<Key<Cq>> receives;
        for (const Key<Cq> key : host_.ownCqs) {
            const Cq& cq = host_.cqs[key];
            const bool isLoose = !cq.connection || !book_[cq.connection].sendCq || !book_[cq.connection].receiveCq;
            if (cq.side == side && isLoose)
                (cq.role == CqRole::Send ? sends : receives).push_back(key);
        }
        if (sends.size() == 1 && receives.size() == 1) {
            const bool receiverOwns = static_cast<bool>(host_.cqs[receives[0]].connection);
            const Step seen{.action = Action::Complete};
            join(ownerOf(seen, receiverOwns ? receives[0] : sends[0]), receiverOwns ? sends[0] : receives[0]);
        }
    }
    placeByElimination(true);
}

} // namespace rdmascope
