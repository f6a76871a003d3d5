#include "model/details/describers.h"
#include "model/details/histogram.h"
#include "model/details/names.h"
#include "model/details/words.h"
#include "model/events/format.h"
#include "model/query/filter.h"

#include <fmt/format.h>

namespace rdmascope {

void describeProcedure(Sheet& sheet, Key<ProcedureFigures> key) {
    const Case& trace = sheet.trace();
    const ProcedureFigures whole = trace.row(key);
    const auto isOne = [&](const auto& row) {
        return row.procedure == whole.procedure && row.source == whole.source && row.side == whole.side &&
               row.program == whole.program && row.version == whole.version;
    };
    const std::vector<ProcedureFigures> all = procedureFiguresOf(trace, sheet.figureOptions());
    const auto found = std::ranges::find_if(all, isOne);
    const ProcedureFigures figures = found == all.end() ? ProcedureFigures() : *found;
    const bool isServer = whole.side == Side::Server;

    sheet.say(fmt::format("{} {}{}.", formatCount(figures.count, "call"), isServer ? "served" : "made",
                          sheet.options().range.bounded() ? " in this range" : ""));
    Link rows{.view = "rpcs", .filter = hostTerm(trace, whole.source)};
    if (whole.procedure)
        rows.filter += "kind:" + quotedForFilter(trace.text(whole.procedure));
    if (figures.errors > 0)
        sheet.fact("Errors", formatCount(figures.errors), {.view = "rpcs", .filter = rows.filter + " status:failed"},
                   Tone::Error);
    sheet.bytes("Bytes", figures.bytes);
    if (figures.duration.measured > 0) {
        sheet.duration("Total time", figures.totalTime);
        sheet.duration("Mean", figures.totalTime / figures.duration.measured);
    }

    LatencyHistogram histogram =
        emptyHistogram(isServer ? "Arrival to reply completed" : "Beginning to end", figures.duration, rows);
    histogram.fastest = figures.fastest;
    histogram.slowest = figures.slowest;
    const auto count = [&](Key<Rpc>, const Rpc& rpc) {
        if (isOne(rpc) && rpc.transport != Transport::Other && rpc.duration())
            addToHistogram(histogram, Duration(*rpc.duration()));
    };
    trace.scan(sheet.options(), count, &Rpc::source, &Rpc::side, &Rpc::transport, &Rpc::program, &Rpc::version,
               &Rpc::procedure, &Rpc::start, &Rpc::end);
    if (const std::int64_t unmeasured = figures.count - figures.duration.measured; unmeasured > 0)
        histogram.leftOut =
            fmt::format("Left out: {} with the beginning or the end not in the trace.", formatCount(unmeasured));
    sheet.details().histograms.push_back(std::move(histogram));
    sheet.offer("List these RPCs", rows);
}

} // namespace rdmascope
