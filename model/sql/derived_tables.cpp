#include "model/sql/derived_tables.h"

#include "model/notes/note_tables.h"
#include "model/rpcrdma/phases.h"
#include "model/store/schema_builder.h"
#include "model/store/table_writer.h"

#include <queue>

namespace rdmascope {
namespace {

struct RpcPhase {
    Key<Rpc> rpc;
    Number attempt;
    PhaseKind phase = PhaseKind::Queue;
    Time start;
    Time end;
    Key<Source> source;

    static const TableSchema& schema() {
        static const TableSchema table = SchemaOf<RpcPhase>("rpc_phases", "rpc_phase", "Where each RPC's time went")
                                             .column("rpc", &RpcPhase::rpc)
                                             .column("attempt", &RpcPhase::attempt)
                                             .column("phase", &RpcPhase::phase)
                                             .column("start_ns", &RpcPhase::start)
                                             .column("end_ns", &RpcPhase::end)
                                             .hidden(&RpcPhase::source)
                                             .span(&RpcPhase::start, &RpcPhase::end);
        return table;
    }
};

struct CqDepth {
    Key<Source> source;
    Key<Cq> cq;
    Time time;
    std::int64_t depth = 0;

    static const TableSchema& schema() {
        static const TableSchema table =
            SchemaOf<CqDepth>("cq_depths", "cq_depth", "How many requests were open on a CQ after each change")
                .column("source", &CqDepth::source)
                .column("cq", &CqDepth::cq)
                .column("ts_ns", &CqDepth::time)
                .column("depth", &CqDepth::depth)
                .span(&CqDepth::time, &CqDepth::time);
        return table;
    }
};

StoredTable derivePhases(const Case& trace, const std::stop_token& stop) {
    TableStorage storage(RpcPhase::schema(), nullptr);
    TableWriter<RpcPhase> rows(storage);
    for (const Block<Rpc>& block : trace.blocks<Rpc>()) {
        throwIfStopped(stop);
        const std::vector<Rpc> rpcs = block.rows();
        for (std::size_t place = 0; place < rpcs.size(); ++place) {
            const Rpc& rpc = rpcs[place];
            const Key<Rpc> key = block.key(place);
            for (const Phase& phase : rpc.transmissions > 1 ? phasesOf(trace, key) : lastAttemptPhases(rpc))
                rows.add({key, phase.attempt, phase.kind, phase.start, phase.end, rpc.source});
        }
        storage.settle();
    }
    return storage.finish();
}

StoredTable deriveDepths(const Case& trace, const std::stop_token& stop) {
    TableStorage storage(CqDepth::schema(), nullptr);
    TableWriter<CqDepth> rows(storage);
    const std::vector<Cq> cqs = trace.all<Cq>();
    std::vector<std::int64_t> depths(cqs.size());
    std::vector<std::priority_queue<Time, std::vector<Time>, std::greater<>>> ends(cqs.size());
    const auto change = [&](Key<Cq> cq, Time time, int by) {
        rows.add({cqs[cq.index()].source, cq, time, depths[cq.index()] += by});
        storage.settle();
    };
    const auto closeUntil = [&](Key<Cq> cq, Time limit) {
        for (auto& open = ends[cq.index()]; !open.empty() && open.top() <= limit; open.pop())
            change(cq, open.top(), -1);
    };
    const auto visit = [&](Key<WorkRequest>, const WorkRequest& request) {
        if (!request.cq || !request.post)
            return;
        closeUntil(request.cq, request.post);
        change(request.cq, request.post, +1);
        if (request.until)
            ends[request.cq.index()].push(request.until);
    };
    trace.scan({.stop = stop}, visit, &WorkRequest::cq, &WorkRequest::post, &WorkRequest::until);
    for (std::int64_t cq = 1; cq <= std::ssize(cqs); ++cq)
        closeUntil(Key<Cq>(cq), Time(std::numeric_limits<Cell>::max()));
    return storage.finish();
}

} // namespace

std::span<const DerivedTable> derivedTables() {
    static const DerivedTable tables[] = {
        {&RpcPhase::schema(), derivePhases}, {&CqDepth::schema(), deriveDepths}, notesTable(), savedQueriesTable()};
    return tables;
}

} // namespace rdmascope
