#include "model/listings/ladder.h"

namespace rdmascope {

std::vector<Rung> ladderOf(const Case& trace, Key<Connection> key) {
    const Connection connection = trace.row(key);
    std::vector<Rung> rungs;
    for (const Key<Connection> end : {key, connection.peer}) {
        if (!end)
            continue;
        for (const Key<ConnectionStep> stepKey : trace.find(&ConnectionStep::connection, end)) {
            const ConnectionStep step = trace.row(stepKey);
            rungs.push_back({stepKey, step, end != key, trace.shown(step.source, step.time), {}});
        }
    }
    const Source& own = trace.source(connection.source);
    const Source& peers = trace.source(trace.get(connection.peer, &Connection::source));
    const bool shareClock =
        own.host == peers.host || (own.alignment != Alignment::Unaligned && peers.alignment != Alignment::Unaligned);
    std::ranges::stable_sort(rungs, {},
                             [&](const Rung& rung) { return std::pair(rung.isPeers && !shareClock, rung.shown); });
    for (std::size_t index = 1; index < rungs.size(); ++index)
        if (shareClock || rungs[index].isPeers == rungs[index - 1].isPeers)
            rungs[index].delay = elapsed(rungs[index - 1].shown, rungs[index].shown);
    return rungs;
}

} // namespace rdmascope
