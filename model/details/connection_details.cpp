#include "model/details/connection_words.h"
#include "model/details/describers.h"
#include "model/details/names.h"
#include "model/details/words.h"
#include "model/events/format.h"
#include "model/listings/ladder.h"

#include <fmt/format.h>

namespace rdmascope {
namespace {

void tellLife(Sheet& sheet, const Connection& connection) {
    if (!connection.start)
        sheet.say("It began before the trace.");
    else if (connection.established)
        sheet.say("It connected in " + formatDuration(connection.established - connection.start) + '.');
    else if (connection.end && connection.rpcs == 0)
        sheet.say("It was never established.");
    if (connection.end)
        sheet.say(fmt::format("It ended at {} ({}).", sheet.shown(connection.end), endInWords(connection)));
    else
        sheet.say("It had not ended when the trace did.");
}

void relateUnsentRpcs(Sheet& sheet, const Connection& connection) {
    const Case& trace = sheet.trace();
    for (const Key<Rpc> key : unsentRpcsOf(trace, connection)) {
        const Rpc rpc = trace.row(key);
        sheet.fact("Never sent",
                   procedureName(trace, rpc.program, rpc.version, rpc.procedure) +
                       (rpc.xid ? ", XID " + formatHex32(rpc.xid) : ""),
                   {key});
    }
}

} // namespace

void describeConnection(Sheet& sheet, Key<Connection> key) {
    const Case& trace = sheet.trace();
    const Connection connection = trace.row(key);
    sheet.details().tone = toneOf(connection) == Tone::Muted ? Tone::Plain : toneOf(connection);
    tellLife(sheet, connection);
    if (const auto cause = causeOf(connection))
        sheet.status(*cause);
    if (connection.connectResult && connection.connectResult < 0)
        sheet.fact("Caller got", describeStatus(StatusKind::Errno, *connection.connectResult).label());
    relateUnsentRpcs(sheet, connection);

    sheet.text("Local", connection.localAddress);
    sheet.text("Peer", connection.peerAddress);
    sheet.text("Device", connection.device);
    sheet.text("Protocol", connection.protocol);
    if (!connection.qpNum)
        sheet.fact("QP", fmt::format("not recorded, so the timeline calls it #{}, its number in this case", *key));
    sheet.fact("cm.id", kernelIdText(connection.cmId));
    sheet.time("Started", connection.start);
    sheet.time("Established", connection.established);
    sheet.time("First fault", connection.cause);
    sheet.time("Ended", connection.end);
    sheet.duration("Lasted", elapsed(connection.established, connection.end));
    if (connection.rpcs > 0)
        sheet.fact("RPCs", formatCount(connection.rpcs),
                   {.view = "rpcs", .filter = fmt::format("connection:{}", *key)});
    if (connection.outstandingRpcs > 0)
        sheet.fact("Unanswered", formatCount(*connection.outstandingRpcs, "RPC") + " when it ended", {}, Tone::Warning);
    if (connection.flushes > 0)
        sheet.fact("Flushed", formatCount(connection.flushes, "request"));

    sheet.relate(connection.peer, "its other end");
    sheet.relate(connection.previous, "the one it replaced");
    for (const Key<Connection> next : trace.find(&Connection::previous, key))
        sheet.relate(next, "its replacement");
    sheet.relate(connection.sendCq, "send");
    sheet.relate(connection.receiveCq, "receive");
    sheet.line("First fault", connection.causeEvent);
    if (const auto steps = trace.find(&ConnectionStep::connection, key); !steps.empty()) {
        sheet.line("First step", trace.get(steps.front(), &ConnectionStep::event));
        sheet.line("Last step", trace.get(steps.back(), &ConnectionStep::event));
    }
}

void describeStep(Sheet& sheet, Key<ConnectionStep> key) {
    const Case& trace = sheet.trace();
    const ConnectionStep step = trace.row(key);
    sheet.details().tone = toneOf(trace, step);
    if (const auto status = statusOf(step))
        sheet.status(*status);
    else
        sheet.say("A step in the life of a connection.");
    sheet.time("Time", step.time);
    if (step.until > step.time)
        sheet.time("Last one", step.until);
    sheet.duration("Since start", elapsed(trace.get(step.connection, &Connection::start), step.time));
    sheet.relate(step.connection);
    if (step.event)
        for (const Key<WorkRequest> request : trace.find(&WorkRequest::completeEvent, step.event))
            sheet.relate(request, requestInBrief(trace.row(request)));
    sheet.line(step.count > 1 ? "The first of them" : "Event", step.event);
}

} // namespace rdmascope
