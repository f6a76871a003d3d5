#pragma once

#include "model/rpcrdma/host.h"

#include <set>

namespace rdmascope {

inline constexpr std::string_view rpcOverRdma = "RPC-over-RDMA";

/// What the ports suggest; empty if nothing.
std::string_view protocolOf(std::string_view local, std::string_view peer);
/// The address without its port.
std::string_view hostOf(std::string_view address);

/// Writes one source's connections: their steps, their ends and how they follow each other.
/// Which connection an event belongs to is ConnectionTracker's question.
class ConnectionBook {
public:
    explicit ConnectionBook(Host& host);

    Connection& operator[](Key<Connection> key) const { return host_.connections[key]; }
    bool isDisconnected(Key<Connection> key) const { return states_.at(*key).isDisconnected; }
    /// Oldest first: those that are not disconnected, and those that a client may still be making. A trace can have
    /// tens of thousands that are neither.
    const std::vector<Key<Connection>>& connected();
    const std::vector<Key<Connection>>& attempts();

    /// `isBeginning` says that the step starts it, rather than being our first sight of it.
    Key<Connection> open(const Step& step, Side side, bool isBeginning);
    void setAddresses(Key<Connection> key, Text local, Text peer);
    void markAsRpc(Key<Connection> key);
    void attach(Key<Connection> key, Key<Cq> cq, CqRole role);
    /// Gives its device and QP number to its CQs.
    void describeCqs(Key<Connection> key);

    void addStep(Key<Connection> key, const Step& step, StepKind kind, Number code = {}, Number detail = {});
    /// Only the first fault before the disconnect is the cause.
    void fail(Key<Connection> key, const Step& step, EndReason reason, Number code = {});
    /// A disconnect, with the reason that holds if nothing went wrong before.
    void disconnect(Key<Connection> key, const Step& step, EndReason reason);
    /// A sign that it is over, which a disconnect may still follow.
    void noteEnd(Key<Connection> key, Time time);
    void addFlush(Key<Cq> cq, const Step& step);
    void countRpc(Key<Connection> key, Number xid);
    void noteGrant(Key<Connection> key, Time time, Number credits);

    /// How many RPCs are unanswered on a connection that is ending.
    std::function<Number(Key<Connection>)> countOutstanding;

private:
    struct State {
        Key<ConnectionStep> flushRun;
        Key<Connection> next;
        Number lastXid;
        Number grant;
        bool isDisconnected = false;
    };
    struct LooseFlushes {
        Step first;
        Time last;
        std::int64_t count = 0;
    };

    State& stateOf(Key<Connection> key) { return states_[*key]; }
    void addFlushes(Key<Connection> key, const LooseFlushes& flushes);
    void follow(Key<Connection> key, Key<Connection> previous);

    Host& host_;
    TableWriter<ConnectionStep> steps_;
    TableWriter<CreditGrant> grants_;
    std::vector<Key<Connection>> all_;
    std::vector<Key<Connection>> connected_;
    bool hasNewDisconnects_ = false;
    std::vector<Key<Connection>> attempts_;
    std::set<Key<Connection>> unreplaced_;
    absl::node_hash_map<std::int64_t, State> states_;
    /// On CQs whose connection is not known yet.
    std::map<Key<Cq>, LooseFlushes> looseFlushes_;
};

} // namespace rdmascope
