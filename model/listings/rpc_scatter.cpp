#include "model/listings/rpc_scatter.h"

#include "model/details/attempts.h"
#include "model/listings/matching_rows.h"

#include <cmath>

namespace rdmascope {
namespace {

RpcScatter::Mark markOf(const Rpc& rpc) {
    using enum RpcScatter::Mark;
    if (rpc.outcome == RpcOutcome::Failed)
        return Failed;
    if (rpc.transmissions > 1 || rpc.outcome == RpcOutcome::Dropped || rpc.outcome == RpcOutcome::InProgress)
        return Troubled;
    return rpc.side == Side::Server ? Server : Client;
}

int cellAt(double share, int cells) {
    return std::clamp(static_cast<int>(share * cells), 0, cells - 1);
}

} // namespace

RpcScatter scatterOf(const Case& trace, const RpcListQuery& query, int columns, int rows, const Progress& progress) {
    const RpcList list = listRpcs(trace, query, progress);
    RpcScatter scatter;
    scatter.columns = std::max(columns, 1);
    scatter.rows = std::max(rows, 1);
    const auto forEachPlaced = [&](auto visit, auto... more) {
        scatter.unplaced = 0;
        const auto place = [&](Key<Rpc> key, const Rpc& rpc) {
            if (!list.has(key))
                return;
            if (const Number taken = timeTaken(trace, rpc))
                visit(key, rpc, static_cast<double>(std::max<std::int64_t>(*taken, 1)));
            else
                ++scatter.unplaced;
        };
        trace.scan({.stop = progress.stopToken()}, place, &Rpc::source, &Rpc::start, &Rpc::end, &Rpc::outcome, more...);
    };

    double least = HUGE_VAL;
    double most = 0;
    forEachPlaced([&](Key<Rpc>, const Rpc&, double taken) {
        least = std::min(least, taken);
        most = std::max(most, taken);
    });
    scatter.range = closedBy(query.range, trace.extent());
    if (most == 0 || !scatter.range.start)
        return scatter;
    // A margin, and at least two labelled powers of ten.
    scatter.shortest = std::pow(10, std::floor(std::log10(least / 1.2)));
    scatter.longest = std::max(most * 2, scatter.shortest * 15);

    std::vector<std::uint32_t> dotAt(static_cast<std::size_t>(scatter.columns) * scatter.rows);
    const double height = std::log(scatter.longest / scatter.shortest);
    const auto count = [&](Key<Rpc> key, const Rpc& rpc, double taken) {
        const int column = cellAt(shareOf(scatter.range, trace.shown(rpc.source, rpc.start)), scatter.columns);
        const int row = cellAt(std::log(taken / scatter.shortest) / height, scatter.rows);
        std::uint32_t& number = dotAt[static_cast<std::size_t>(column) * scatter.rows + row];
        if (number == 0) {
            scatter.dots.push_back({column, row, 0, markOf(rpc), key});
            number = static_cast<std::uint32_t>(scatter.dots.size());
        }
        RpcScatter::Dot& dot = scatter.dots[number - 1];
        ++dot.count;
        if (markOf(rpc) > dot.mark)
            dot = {column, row, dot.count, markOf(rpc), key};
    };
    forEachPlaced(count, &Rpc::side, &Rpc::transmissions);
    return scatter;
}

} // namespace rdmascope
