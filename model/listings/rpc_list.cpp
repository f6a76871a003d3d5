#include "model/listings/rpc_list.h"

#include "model/listings/matching_rows.h"

namespace rdmascope {
namespace {

/// Both halves of an RPC have a procedure and a duration, but only one is in any given place.
bool namesPlace(const Filter& filter) {
    using enum FilterTerm::Kind;
    return std::ranges::any_of(filter.terms(), [](const FilterTerm& term) {
        return !term.excluded && (term.kind == Host || term.kind == Cq || term.kind == Qp || term.kind == Connection ||
                                  term.kind == Task || term.kind == Finding);
    });
}

/// Reads what phases are made from. Neighbouring keys share a block, whose columns are kept.
class PhaseColumns {
public:
    explicit PhaseColumns(const Case& trace) : trace_(trace) {}

    Rpc read(Key<Rpc> key) {
        Rpc rpc;
        if (!key)
            return rpc;
        if (*key < first_ || *key >= end_)
            load(Block<Rpc>(trace_.blockOf(key)));
        const auto place = static_cast<std::size_t>(*key - first_);
        for (std::size_t time = 0; time < times.size(); ++time)
            rpc.*times[time] = times_[time][place];
        rpc.source = sources_[place];
        rpc.side = sides_[place];
        rpc.outcome = outcomes_[place];
        rpc.transmissions = transmissions_[place];
        rpc.status = statuses_[place];
        rpc.peer = peers_[place];
        return rpc;
    }

private:
    static constexpr std::array times{&Rpc::start,       &Rpc::send,       &Rpc::reply,  &Rpc::end,     &Rpc::marshal,
                                      &Rpc::invalidated, &Rpc::dispatched, &Rpc::pulled, &Rpc::resumed, &Rpc::executed};

    void load(const Block<Rpc>& block) {
        first_ = block.firstKey();
        end_ = first_ + static_cast<std::int64_t>(block.size());
        for (std::size_t time = 0; time < times.size(); ++time)
            times_[time] = block.column(times[time]);
        sources_ = block.column(&Rpc::source);
        sides_ = block.column(&Rpc::side);
        outcomes_ = block.column(&Rpc::outcome);
        transmissions_ = block.column(&Rpc::transmissions);
        statuses_ = block.column(&Rpc::status);
        peers_ = block.column(&Rpc::peer);
    }

    const Case& trace_;
    std::int64_t first_ = 0;
    std::int64_t end_ = 0;
    std::array<Cells<Time>, times.size()> times_;
    Cells<Key<Source>> sources_;
    Cells<Side> sides_;
    Cells<RpcOutcome> outcomes_;
    Cells<Number> transmissions_;
    Cells<Number> statuses_;
    Cells<Key<Rpc>> peers_;
};

} // namespace

RpcList listRpcs(const Case& trace, const RpcListQuery& query, const Progress& progress) {
    RpcList list{std::vector<bool>(static_cast<std::size_t>(trace.count<Rpc>()))};
    const auto isWanted = [&](const Rpc& rpc) {
        return query.withOtherTransports || rpc.transport != Transport::Other;
    };
    const auto isServerHalf = [](const Rpc& rpc) { return rpc.side == Side::Server && rpc.peer; };
    const bool followsServers = namesPlace(query.filter);
    const auto mark = [&](Key<Rpc> key, const Rpc& rpc) {
        if (isWanted(rpc) && (followsServers || !isServerHalf(rpc)))
            list.listed[(isServerHalf(rpc) ? rpc.peer : key).index()] = true;
    };
    scanMatching(trace, query.range, query.filter, progress, mark, &Rpc::side, &Rpc::peer, &Rpc::transport);
    const auto count = [&](Key<Rpc>, const Rpc& rpc) { list.total += isWanted(rpc) && !isServerHalf(rpc) ? 1 : 0; };
    trace.scan({.stop = progress.stopToken()}, count, &Rpc::side, &Rpc::peer, &Rpc::transport);
    return list;
}

std::int64_t countOtherTransports(const Case& trace) {
    const std::vector<Key<Rpc>> others = trace.find(&Rpc::transport, Transport::Other);
    return std::ranges::count_if(others, [&](Key<Rpc> key) { return listedHalf(trace, key) == key; });
}

Key<Rpc> listedHalf(const Case& trace, Key<Rpc> key) {
    const Key<Rpc> peer = trace.get(key, &Rpc::peer);
    return peer && trace.get(key, &Rpc::side) == Side::Server ? peer : key;
}

Number timeInPhase(const std::vector<Phase>& waterfall, std::optional<PhaseKind> kind) {
    Number time;
    for (const Phase& phase : waterfall) {
        const bool isPartOfWire = kind == PhaseKind::WireAndServer && phase.kind >= PhaseKind::ThreadWait &&
                                  !isServerPhase(waterfall.front().kind);
        if (!kind)
            time = std::max(time, Number(phase.length().count()));
        else if (phase.kind == kind || isPartOfWire)
            time = time.valueOr(0) + phase.length().count();
    }
    return time;
}

RowValues phaseOrder(std::optional<PhaseKind> kind) {
    return [kind](const Case& trace, const AnyBlock& block, const Places& places, std::vector<Cell>& out) {
        PhaseColumns callers(trace);
        PhaseColumns servers(trace);
        for (const std::size_t place : places) {
            const Key<Rpc> key = Block<Rpc>(block).key(place);
            const Rpc rpc = callers.read(key);
            const Rpc served = servers.read(rpc.side == Side::Client ? rpc.peer : Key<Rpc>());
            out.push_back(*timeInPhase(waterfallOf(trace, key, rpc, served), kind));
        }
    };
}

} // namespace rdmascope
