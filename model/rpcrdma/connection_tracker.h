#pragma once

#include "model/rpcrdma/connection_book.h"

namespace rdmascope {

/// Works out which connection an event belongs to: by addresses, by CQ, by thread, or from an RPC that uses two CQs.
class ConnectionTracker {
public:
    explicit ConnectionTracker(Host& host) : host_(host), book_(host) {}

    ConnectionBook& book() { return book_; }

    /// Any step of connecting or disconnecting that names no CQ.
    void onStep(const Step& step);
    void onReceivePosted(const Step& step, Key<Cq> cq);
    /// Names the peer of a CQ's connection.
    void onPeerSeen(const Step& step, Key<Cq> cq);
    /// The CQ's connection. If it has none, it began before the trace, and one is made for it.
    Key<Connection> ownerOf(const Step& step, Key<Cq> cq);
    /// An RPC on this connection has used this CQ.
    void join(Key<Connection> connection, Key<Cq> cq);
    void onFailedCompletion(const Step& step, Key<Cq> cq);
    void onCqEnding(const Step& step, Key<Cq> cq);
    /// The live connections that a step's peer or device may mean.
    std::vector<Key<Connection>> candidatesFor(const Step& step);
    void finish();

private:
    using Addresses = std::pair<Text, Text>;
    /// The end of a connection that began before the trace, until we can tell which one it was.
    struct UnplacedEnd {
        std::vector<Step> steps;
    };

    Key<Connection> connectionFor(const Step& step);
    Key<Connection> awaited(const Step& step, const std::function<bool(const Connection&)>& isFree);
    void apply(Key<Connection> key, const Step& step);
    void attachAllocated(Key<Connection> key);
    std::vector<Key<Connection>> ownersOf(const UnplacedEnd& end);
    void place(std::size_t unplaced, Key<Connection> key);
    void placeByElimination(bool isFinal);

    Host& host_;
    ConnectionBook book_;
    std::map<Addresses, Key<Connection>> byAddresses_;
    std::map<Key<Cq>, Text> peerOfCq_;
    std::vector<UnplacedEnd> unplaced_;
    Text firstDevice_;
};

} // namespace rdmascope
