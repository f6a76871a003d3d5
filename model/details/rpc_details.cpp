#include "model/details/attempts.h"
#include "model/details/describers.h"
#include "model/details/names.h"
#include "model/details/words.h"
#include "model/events/format.h"
#include "model/rpcrdma/phases.h"

#include <fmt/format.h>

namespace rdmascope {
namespace {

std::string threadName(const Case& trace, const Rpc& rpc) {
    return rpc.pid ? fmt::format("{}-{}", rpc.comm ? printable(trace.text(rpc.comm)) : "thread", *rpc.pid) : "";
}

std::string whatHappened(const Case& trace, Key<Rpc> key, const Rpc& rpc) {
    const Number taken = timeTaken(trace, rpc);
    switch (rpc.outcome) {
    case RpcOutcome::InProgress:
        return taken ? fmt::format("It had been running for {} when the trace ended.", formatDuration(taken))
                     : "It was still running when the trace ended.";
    case RpcOutcome::Dropped:
        return "The server sent no reply: it deferred or dropped the call, or the connection ended first.";
    case RpcOutcome::LostInGap: return "The tracer lost events at the time when it would have ended.";
    case RpcOutcome::NotRecorded: return "The events that would show its end were not being recorded.";
    default: break;
    }
    if (!taken)
        return "Its beginning is not in the trace, so its duration is unknown.";
    const std::string took =
        (rpc.outcome == RpcOutcome::Failed ? "It failed after " : "It took ") + formatDuration(taken);
    const auto longest = longestPhase(waterfallOf(trace, key));
    if (!longest)
        return took + '.';
    return fmt::format("{}, the longest phase being {}\"{}\" with {}.", took,
                       isServerPhase(longest->kind) ? "the server's " : "", phaseInWords(longest->kind),
                       formatDuration(longest->length()));
}

void addSplit(Sheet& sheet, Key<Rpc> key, const Rpc& rpc) {
    const TimeSplit split = splitOf(sheet.trace(), key);
    sheet.duration("Client", split.client);
    if (split.network) {
        sheet.duration("Network and polling", split.network);
        sheet.duration("Server", split.server);
    } else if (split.networkAndServer) {
        sheet.duration("Network and server", split.networkAndServer);
        if (!rpc.peer && rpc.transport == Transport::Rdma)
            sheet.fact("", "Add the server's trace", {.command = "Add to this case"});
    }
    sheet.duration("Earlier attempts", split.earlierAttempts);
}

std::string attemptInWords(const Sheet& sheet, const Attempt& attempt) {
    const Case& trace = sheet.trace();
    std::vector<std::string> parts;
    if (const WorkRequest send = trace.row(attempt.sendRequest); send.cid)
        parts.push_back(bareNameOf(trace, send.cq) + ", cid " + kernelIdText(send.cid));
    for (const Key<MrUse> use : attempt.mrUses)
        parts.push_back(bareNameOf(trace, use));
    return fmt::format("left at {} and {}{}", sheet.shown(attempt.send), attempt.fate,
                       parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", ")));
}

void addPhases(Sheet& sheet, Key<Rpc> key, const Rpc& rpc) {
    const Case& trace = sheet.trace();
    std::vector<std::pair<PhaseKind, Duration>> totals;
    for (const Phase& phase : waterfallOf(trace, key)) {
        const auto known = std::ranges::find(totals, phase.kind, &std::pair<PhaseKind, Duration>::first);
        (known == totals.end() ? totals.emplace_back(phase.kind, 0) : *known).second += phase.length();
    }
    std::vector<std::string> lines;
    lines.reserve(totals.size());
    for (const auto& [kind, length] : totals)
        lines.push_back(fmt::format("{}{} {}{}", isServerPhase(kind) && rpc.side != Side::Server ? "server: " : "",
                                    phaseInWords(kind), formatDuration(length),
                                    kind == PhaseKind::SecondWait ? ", until a thread goes on with the call" : ""));
    sheet.fact("Phases", fmt::format("{}", fmt::join(lines, "\n")));
    if (!rpc.kernelExecute)
        return;
    // After a resend the kernel's backlog runs to the last Send, so it holds the outage.
    const std::string backlog = formatDuration(rpc.kernelBacklog);
    sheet.fact("Kernel's figures",
               fmt::format("rtt {}, execute {}, backlog {}{}", formatDuration(rpc.kernelRtt),
                           formatDuration(rpc.kernelExecute), backlog,
                           rpc.transmissions > 1 ? " (this counts the earlier attempts; it is not queueing)" : ""));
}

void addServerThread(Sheet& sheet, const Rpc& served) {
    const Number wait = elapsed(served.start, served.dispatched);
    if (const std::string thread = threadName(sheet.trace(), served); !thread.empty())
        sheet.fact("Server thread", thread + (wait ? ", after a wait of " + formatDuration(wait) : ""));
}

void addIdentity(Sheet& sheet, Key<Rpc> key, const Rpc& rpc) {
    const Case& trace = sheet.trace();
    if (rpc.procedure) {
        const ProcedureFigures like{rpc.source, rpc.side, rpc.program, rpc.version, rpc.procedure};
        const Key<ProcedureFigures> procedure =
            rpc.transport == Transport::Other ? Key<ProcedureFigures>() : procedureKey(trace, like);
        const Percentiles usual = trace.row(procedure).duration;
        sheet.fact("Procedure",
                   procedureName(trace, rpc.program, rpc.version, rpc.procedure) +
                       (usual.measured > 1 ? ", median " + formatDuration(usual.median) : ""),
                   {procedure});
    }
    if (rpc.taskId)
        sheet.fact("Task", fmt::format("{}@{}{}{}", *rpc.taskId, rpc.clientId.valueOr(-1), rpc.pid ? ", " : "",
                                       threadName(trace, rpc)));
    sheet.bytes("Call", rpc.callBytes);
    sheet.bytes("Reply", rpc.replyBytes);
    sheet.count(rpc.side == Side::Server ? "Credits asked" : "Credits", rpc.credits);
    for (const Key<LoggedRpc> logged : trace.find(&LoggedRpc::rpc, key)) {
        sheet.text("Transfer", trace.get(logged, &LoggedRpc::transfer));
        if (trace.get(logged, &LoggedRpc::isGuess))
            sheet.say("The log gives no task ids and several calls were waiting, so its chunks may be another's.");
    }
}

void relateParts(Sheet& sheet, const Attempt& attempt) {
    for (const Key<WorkRequest> request : attempt.requests)
        sheet.relate(request, requestInBrief(sheet.trace().row(request)));
    for (const Key<MrUse> use : attempt.mrUses)
        sheet.relate(use, outcomeInWords(sheet.trace().get(use, &MrUse::outcome)));
    sheet.relate(attempt.connection);
}

} // namespace

void describeRpc(Sheet& sheet, Key<Rpc> key) {
    const Case& trace = sheet.trace();
    const Rpc rpc = trace.row(key);
    const std::vector<Attempt> attempts = attemptsOf(trace, key);
    if (rpc.outcome != RpcOutcome::Completed)
        sheet.conclude(outcomeInWords(rpc.outcome), toneOf(rpc));
    else if (rpc.transmissions > 1)
        sheet.conclude(fmt::format("sent {} times", *rpc.transmissions), Tone::Warning);
    sheet.say(whatHappened(trace, key, rpc));
    if (rpc.transmissions == 0 && rpc.side == Side::Client)
        sheet.say("It was never sent.");
    if (rpc.transport == Transport::Other)
        sheet.say("It did not travel over RDMA.");
    if (rpc.isBackchannel)
        sheet.say("It is a callback, in which the NFS server calls the client.");
    if (rpc.outcome == RpcOutcome::Failed && rpc.status)
        sheet.status(describeStatus(StatusKind::Errno, *rpc.status));

    sheet.time(rpc.side == Side::Server ? "Arrived" : "Began", rpc.start);
    if (rpc.side == Side::Client)
        addSplit(sheet, key, rpc);
    addServerThread(sheet, rpc.side == Side::Server ? rpc : trace.row(rpc.peer));
    if (attempts.size() > 1)
        for (const Attempt& attempt : attempts)
            sheet.fact(fmt::format("Attempt {}", attempt.number), attemptInWords(sheet, attempt));
    else if (const WorkRequest send = trace.row(rpc.sendRequest); rpc.sendRequest)
        sheet.fact("Send",
                   fmt::format("{}, cid {}: {}", bareNameOf(trace, send.cq),
                               send.cid ? kernelIdText(send.cid) : "unknown", requestInBrief(send)),
                   {rpc.sendRequest});
    addPhases(sheet, key, rpc);
    addIdentity(sheet, key, rpc);

    sheet.relate(rpc.peer, rpc.side == Side::Server ? "the caller's half" : "the server's half");
    for (const Attempt& attempt : attempts)
        relateParts(sheet, attempt);
    sheet.line("First event", rpc.firstEvent);
    sheet.line("Last event", rpc.lastEvent);
}

void describeAttempt(Sheet& sheet, Key<RpcAttempt> key) {
    const Case& trace = sheet.trace();
    const Key<Rpc> rpc = trace.get(key, &RpcAttempt::rpc);
    sheet.details().title = bareNameOf(trace, key) + " of " + nameOf(trace, rpc);
    sheet.relate(rpc);
    for (const Attempt& attempt : attemptsOf(trace, rpc)) {
        if (attempt.row != key)
            continue;
        sheet.say("It " + attemptInWords(sheet, attempt) + '.');
        sheet.time("Sent", attempt.send);
        sheet.time("Abandoned", attempt.ended);
        sheet.relate(attempt.served, "the server's half");
        relateParts(sheet, attempt);
        sheet.line("Send", trace.get(attempt.sendRequest, &WorkRequest::postEvent));
    }
}

} // namespace rdmascope
