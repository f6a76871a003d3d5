#include "views/rpcs/rpc_lines.h"

#include "model/details/attempts.h"
#include "model/details/names.h"
#include "model/details/phase_words.h"
#include "model/details/words.h"
#include "model/events/format.h"
#include "model/listings/rpc_list.h"
#include "views/frame/labels.h"
#include "views/tables/cells.h"

namespace rdmascope {
namespace {

TableCell phaseCell(const std::vector<Phase>& phases, std::optional<PhaseKind> kind) {
    if (kind)
        return durationCell(timeInPhase(phases, kind));
    const auto longest = longestPhase(phases);
    if (!longest)
        return unknownCell();
    TableCell cell = textCell((isServerPhase(longest->kind) ? "server: " : "") +
                              std::string(phaseInWords(longest->kind)) + ' ' + formatDuration(longest->length()));
    cell.toolTip = qtText(phaseMeaning(longest->kind).full);
    return cell;
}

/// Makes the lines under one RPC.
class PartLines {
public:
    PartLines(const Case& trace, const WaterfallScale& scale) : trace_(trace), scale_(scale) {}

    void addAttempt(Key<Rpc> key, const Attempt& attempt) {
        const Key<Source> source = trace_.get(key, &Rpc::source);
        const TimeRange span{trace_.shown(source, attempt.send), trace_.shown(source, attempt.ended)};
        depth_ = 1;
        add(attempt.row, "Attempt " + std::to_string(attempt.number), span,
            textCell(attempt.fate, attempt.row ? Tone::Warning : Tone::Plain), {}, {});
        depth_ = 2;
    }

    void addPhase(const Phase& phase) {
        const PhaseMeaning meaning = phaseMeaning(phase.kind);
        add({}, std::string(phaseInWords(phase.kind)), {phase.start, phase.end},
            {qtText(meaning.brief), Tone::Muted, qtText(meaning.full)}, {}, phasesCell(scale_, {phase}));
        lines_.back().cells[static_cast<std::size_t>(RpcColumn::Procedure)].toolTip = qtText(meaning.full);
    }

    void addRequest(Key<WorkRequest> key, bool isServers) {
        const WorkRequest request = trace_.row(key);
        // The wait of a Receive has nothing to do with the RPC that it happened to take.
        const bool isArrival = request.kind == WrKind::Receive;
        const Time from = trace_.shown(request.source, isArrival ? request.until : request.from);
        const Time until = trace_.shown(request.source, request.until);
        const Tone tone = toneOf(request.outcome);
        const Hue hue = tone == Tone::Error                                             ? Hue::Error
                        : tone == Tone::Warning                                         ? Hue::Warning
                        : request.mrUse                                                 ? Hue::Memory
                        : request.kind == WrKind::Read || request.kind == WrKind::Write ? Hue::Server
                                                                                        : Hue::Client;
        const std::string name = bareNameOf(trace_, key);
        const std::size_t comma = name.find(", ");
        add(key, (isServers ? "server: " : "") + name.substr(0, comma),
            {from, request.post && !isArrival && request.complete ? until : Time()},
            comma == std::string::npos ? TableCell() : textCell(name.substr(comma + 2)),
            textCell(outcomeInWords(request), tone), spanCell(scale_, {from, until}, hue, !request.complete));
    }

    void addUse(Key<MrUse> key) {
        const MrUse use = trace_.row(key);
        const TimeRange span = trace_.span(key);
        const std::string size = use.bytes ? ' ' + formatBytes(*use.bytes) : "";
        add(key, bareNameOf(trace_, key), span, textCell(std::string(directionInWords(use.direction)) + size),
            textCell(outcomeInWords(use.outcome), toneOf(use.outcome)),
            spanCell(scale_, span, isAnomaly(use.outcome) ? Hue::Error : Hue::Memory, false));
    }

    void addServerHalf(Key<Rpc> key) {
        const Rpc rpc = trace_.row(key);
        const TimeRange span = trace_.span(key);
        const std::string thread = rpc.pid ? printable(trace_.text(rpc.comm)) + '-' + std::to_string(*rpc.pid) : "";
        add(key, "server: " + (rpc.procedure ? printable(trace_.text(rpc.procedure)) : "RPC"), span, textCell(thread),
            textCell(outcomeInWords(rpc), toneOf(rpc)), spanCell(scale_, span, Hue::Server, false));
        for (const Key<WorkRequest> request : trace_.find(&WorkRequest::rpc, key))
            addRequest(request, true);
    }

    std::vector<TableLine> take() { return std::move(lines_); }

private:
    void add(ObjectRef object, const std::string& name, TimeRange span, TableCell note, TableCell status,
             TableCell bar) {
        TableLine& line = lines_.emplace_back(
            TableLine{object, std::vector<TableCell>(static_cast<std::size_t>(RpcColumn::Count)), false, depth_});
        const auto cell = [&](RpcColumn column) -> TableCell& { return line.cells[static_cast<std::size_t>(column)]; };
        if (span.start)
            cell(RpcColumn::Start) = textCell(formatTime(span.start), Tone::Muted);
        cell(RpcColumn::Procedure) = textCell(name, object || depth_ == 1 ? Tone::Plain : Tone::Muted);
        if (span.start && span.end)
            cell(RpcColumn::Duration) = durationCell(elapsed(span.start, span.end));
        cell(RpcColumn::Phase) = std::move(note);
        cell(RpcColumn::Status) = std::move(status);
        cell(RpcColumn::Waterfall) = std::move(bar);
    }

    const Case& trace_;
    const WaterfallScale& scale_;
    std::vector<TableLine> lines_;
    int depth_ = 1;
};

} // namespace

std::vector<ColumnInfo> rpcColumns(std::optional<PhaseKind> phase) {
    using enum ColumnInfo::Flag;
    return {
        {"Start", Numeric},
        {"Procedure", Outline},
        {"XID", Monospace},
        {"Duration", Numeric | LargestFirst, "An RPC that is still in progress counts to the end of its trace"},
        {phase ? qtText(capitalized(phaseInWords(*phase))) : "Longest phase", LargestFirst,
         phase ? qtText(phaseMeaning(*phase).full) : "Sorts by the time in this phase"},
        {"Sends", Numeric | LargestFirst},
        {"Status", LargestFirst},
        {"Waterfall", Stretch | Unsorted,
         "Client phases above, server phases below, the network and waiting in between.\nFrom the left edge, a bar's "
         "length grows with the logarithm of the duration; its parts are to scale."},
        {"Host", Optional},
        {"Side", Optional},
        {"Call", Numeric | LargestFirst | Optional},
        {"Reply", Numeric | LargestFirst | Optional},
        {"Task", Numeric | Optional}};
}

TableLine rpcLine(const Case& trace, Key<Rpc> key, const WaterfallScale& scale, std::optional<PhaseKind> phase) {
    const Rpc rpc = trace.row(key);
    const std::vector<Phase> phases = waterfallOf(trace, key);
    TableCell procedure = textCell(trace.text(rpc.procedure));
    if (rpc.procedure)
        procedure.filter = "kind:" + quotedForFilter(trace.text(rpc.procedure));
    if (rpc.isBackchannel || rpc.transport == Transport::Other)
        procedure.text += rpc.isBackchannel ? " (callback)" : " (TCP)";
    TableCell duration = durationCell(timeTaken(trace, rpc));
    if (!rpc.end && duration.sortKey)
        duration.text.prepend("> ");
    TableCell sends = rpc.side == Side::Server ? TableCell() : countCell(rpc.transmissions);
    if (rpc.side != Side::Server && rpc.transmissions > 1)
        sends.tone = Tone::Warning;
    TableCell status = textCell(outcomeInWords(rpc), toneOf(rpc));
    status.filter = "status:" + std::string(label(rpc.outcome));
    const TableCell bar =
        phases.empty() ? spanCell(scale, trace.span(key), Hue::Waiting, true) : phasesCell(scale, phases);
    return {key,
            {timeCell(trace, rpc.source, rpc.start), procedure, hexCell(rpc.xid, "xid:"), duration,
             rpc.side == Side::Client && rpc.transmissions == 0 ? textCell("never sent", Tone::Muted)
                                                                : phaseCell(phases, phase),
             sends, status, bar, hostCell(trace, rpc.source), textCell(sideInWords(rpc.side)), bytesCell(rpc.callBytes),
             bytesCell(rpc.replyBytes), idCell(rpc.taskId, "task:")},
            true};
}

std::vector<TableLine> rpcParts(const Case& trace, Key<Rpc> key, const WaterfallScale& scale) {
    PartLines lines(trace, scale);
    const std::vector<Attempt> attempts = attemptsOf(trace, key);
    const std::vector<Phase> phases = waterfallOf(trace, key);
    for (const Attempt& attempt : attempts) {
        if (attempts.size() > 1)
            lines.addAttempt(key, attempt);
        for (const Phase& phase : phases)
            if (phase.attempt == attempt.number || attempts.size() == 1)
                lines.addPhase(phase);
        for (const Key<WorkRequest> request : attempt.requests)
            lines.addRequest(request, false);
        for (const Key<MrUse> use : attempt.mrUses)
            lines.addUse(use);
        if (attempt.served)
            lines.addServerHalf(attempt.served);
    }
    return lines.take();
}

} // namespace rdmascope
