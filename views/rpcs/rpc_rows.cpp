#include "views/rpcs/rpc_rows.h"

#include "model/details/attempts.h"
#include "model/details/relatives.h"
#include "model/listings/matching_rows.h"
#include "model/listings/rpc_list.h"
#include "views/rpcs/rpc_lines.h"
#include "views/tables/case_table.h"

#include <cmath>

namespace rdmascope {
namespace {

RowValues rpcOrder(RpcColumn column, std::optional<PhaseKind> phase) {
    const auto taken = [](const Case& trace, Key<Rpc>, const Rpc& rpc) { return timeTaken(trace, rpc); };
    const auto gravity = [](const Case&, Key<Rpc>, const Rpc& rpc) {
        return Number(rpc.outcome == RpcOutcome::Failed ? 100 - rpc.status.valueOr(0)
                                                        : static_cast<std::int64_t>(rpc.outcome));
    };
    switch (column) {
    case RpcColumn::Procedure: return valuesOf(&Rpc::procedure);
    case RpcColumn::Xid: return valuesOf(&Rpc::xid);
    case RpcColumn::Duration: return computedFrom(taken, &Rpc::source, &Rpc::start, &Rpc::end, &Rpc::outcome);
    case RpcColumn::Phase: return phaseOrder(phase);
    case RpcColumn::Sends: return valuesOf(&Rpc::transmissions);
    case RpcColumn::Status: return computedFrom(gravity, &Rpc::outcome, &Rpc::status);
    case RpcColumn::Host: return valuesOf(&Rpc::source);
    case RpcColumn::Side: return valuesOf(&Rpc::side);
    case RpcColumn::Call: return valuesOf(&Rpc::callBytes);
    case RpcColumn::Reply: return valuesOf(&Rpc::replyBytes);
    case RpcColumn::Task: return valuesOf(&Rpc::taskId);
    default: return valuesOf(&Rpc::start);
    }
}

class RpcRows : public TableRows {
public:
    RpcRows(const TableRequest& request, RpcSwitches switches, Progress& progress)
        : trace_(request.trace), switches_(switches), range_(closedBy(request.range, trace_->extent())) {
        const RpcList list = listRpcs(*trace_, {request.range, request.filter, switches.withOtherTransports}, progress);
        const auto isListed = [&list](const Case&, const AnyBlock& block, const Places& places,
                                      std::vector<Cell>& out) {
            for (const std::size_t place : places)
                out.push_back(list.has(Block<Rpc>(block).key(place)));
        };
        const RowQuery query{
            {}, {}, isListed, rpcOrder(RpcColumn(request.sortColumn), switches.phase), request.descending};
        keys_ = selectRows(*trace_, Rpc::schema(), query, progress).keys;
        total_ = list.total;
        const auto measure = [&](Key<Rpc> key, const Rpc& rpc) {
            if (list.has(key))
                longest_ = std::max(longest_, timeTaken(*trace_, rpc).valueOr(0));
        };
        trace_->scan({.stop = progress.stopToken()}, measure, &Rpc::source, &Rpc::start, &Rpc::end, &Rpc::outcome);
    }

    std::int64_t size() const override { return std::ssize(keys_); }
    std::int64_t total() const override { return total_; }

    TableLine line(std::int64_t position) const override {
        const Key<Rpc> key(keys_[position]);
        return rpcLine(*trace_, key, scaleOf(key), switches_.phase);
    }

    std::optional<std::int64_t> find(ObjectRef object) const override {
        const Key<Rpc> key = listedHalf(*trace_, rpcOf(*trace_, object));
        const auto found = key ? std::ranges::find(keys_, static_cast<std::uint32_t>(*key)) : keys_.end();
        return found == keys_.end() ? std::nullopt : std::optional(found - keys_.begin());
    }

    std::vector<TableLine> children(std::int64_t position, Progress&) const override {
        const Key<Rpc> key(keys_[position]);
        return rpcParts(*trace_, key, scaleOf(key));
    }

    QString sql() const override {
        return sqlForKeys(Rpc::schema(), size(), trace_->count<Rpc>(),
                          [this](std::int64_t position) { return keys_[position]; });
    }

private:
    WaterfallScale scaleOf(Key<Rpc> key) const {
        if (switches_.onTimeAxis)
            return {range_};
        const TimeRange span = closedBy(trace_->span(key), trace_->extent());
        // On a linear scale, one stall would shrink every other bar to nothing.
        constexpr double sharePerDecade = 0.15;
        const double decades =
            std::log10(static_cast<double>(longest_) / static_cast<double>(std::max(span.length(), 1ns).count()));
        return {span, std::clamp(1 - sharePerDecade * decades, 0.1, 1.0)};
    }

    CasePointer trace_;
    RpcSwitches switches_;
    TimeRange range_;
    std::vector<std::uint32_t> keys_;
    std::int64_t total_ = 0;
    std::int64_t longest_ = 1;
};

} // namespace

TableQuery rpcQuery(RpcSwitches switches) {
    return [switches](const TableRequest& request, Progress& progress) {
        return std::make_shared<RpcRows>(request, switches, progress);
    };
}

} // namespace rdmascope
