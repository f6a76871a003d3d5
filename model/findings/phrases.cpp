#include "model/findings/phrases.h"

#include "model/events/text_clocks.h"
#include "model/rpcrdma/connection_book.h"

namespace rdmascope {
namespace {

bool namesPeer(const Case& trace, const Symptom& symptom) {
    const std::string_view driver = trace.text(symptom.driver);
    return symptom.isLogged && symptom.subject && (driver == "nfs" || driver == "xprtrdma" || driver == "o2iblnd");
}

std::string statusSentence(const Symptom& symptom) {
    const StatusInfo status = symptom.status();
    switch (status.kind) {
    case StatusKind::WcStatus: return fmt::format("A work request failed with {}.", status.label());
    case StatusKind::IbEvent: return fmt::format("The adapter reported {}.", status.label());
    case StatusKind::CmEvent: return fmt::format("The connection manager reported {}.", status.label());
    case StatusKind::CmReject: return fmt::format("A connection was rejected with {}.", status.label());
    case StatusKind::Errno: break;
    }
    return fmt::format("The driver reported {}.", errnoInWords(status.code));
}

} // namespace

std::string roughlyWhen(const Case& trace, Moment moment) {
    const Source& source = trace.source(moment.source);
    const bool isLogged = trace.eventType(trace.get(moment.event, &EventRow::type)).encoding == Encoding::Log;
    const Number line = isLogged || !moment.time ? trace.get(moment.event, &EventRow::line) : Number();
    const bool hasTime = moment.time && (!line || clocks::countsFromBoot(trace.text(source.clock)));
    if (!hasTime)
        return line ? fmt::format("on line {}", *line) : "at an unknown time";
    return fmt::format("at {}{}{}", formatTime(trace.shown(moment.source, moment.time), source.countsTicks ? 6 : 3),
                       source.countsTicks ? "" : " s", line ? fmt::format(" (line {})", *line) : "");
}

std::string exactTime(const Case& trace, Key<Source> source, Time time) {
    return formatTime(trace.shown(source, time));
}

std::string howOften(std::int64_t count) {
    return count <= 1 ? "" : count == 2 ? " twice" : fmt::format(" {} times", formatCount(count));
}

std::string listInWords(const std::vector<std::string>& items) {
    std::string list;
    for (const std::string& item : items)
        list += (list.empty() ? "" : &item == &items.back() ? " and " : ", ") + item;
    return list;
}

std::string sentences(std::initializer_list<std::string_view> parts) {
    std::string text;
    for (const std::string_view part : parts)
        text.append(text.empty() || part.empty() ? "" : " ").append(part);
    return text;
}

std::string headlineOf(const Case& trace, Moment first, std::string_view what, std::int64_t count,
                       std::string_view tail) {
    if (count > 1)
        return fmt::format("{}{}, first {}{}.", capitalized(what), howOften(count), roughlyWhen(trace, first), tail);
    return fmt::format("{} {}{}.", capitalized(roughlyWhen(trace, first)), what, tail);
}

std::string_view eventNameOf(const Case& trace, Key<EventRow> event) {
    return trace.text(trace.eventType(trace.get(event, &EventRow::type)).name);
}

std::string errnoInWords(std::int64_t code) {
    const StatusInfo status = describeStatus(StatusKind::Errno, code);
    return status.known() ? fmt::format("{}, {}", code, status.constant) : fmt::format("error {}", code);
}

std::string procedureOf(const Case& trace, const Rpc& rpc) {
    const std::string_view name = trace.text(rpc.procedure);
    return std::string(name.empty() ? "RPC" : name == "NULL" ? "NULL call" : name);
}

std::string rpcInWords(const Case& trace, const Rpc& rpc) {
    return procedureOf(trace, rpc) + (rpc.xid ? ", XID " + formatHex32(rpc.xid) : "");
}

std::string fateInWords(const Rpc& rpc) {
    const std::string after = rpc.duration() ? " after " + formatDuration(rpc.duration()) : "";
    if (rpc.outcome == RpcOutcome::Failed)
        return fmt::format("{}failed{} ({})", rpc.connection || !rpc.start ? "" : "was never sent and ", after,
                           errnoInWords(*rpc.status));
    if (rpc.outcome == RpcOutcome::Dropped)
        return "got no reply from this server";
    if (rpc.outcome == RpcOutcome::InProgress)
        return "was still waiting when the trace ended";
    return rpc.duration() ? "took " + formatDuration(rpc.duration()) : "was held up";
}

std::string cqInWords(const Case& trace, Key<Cq> key) {
    const Cq cq = trace.row(key);
    const std::string_view side = cq.side == Side::Client ? "client " : cq.side == Side::Server ? "server " : "";
    if (cq.kernelId)
        return fmt::format("{}CQ {}", side, *cq.kernelId);
    if (cq.qpn)
        return fmt::format("QP {:#x}", *cq.qpn);
    return fmt::format("the {}{} queue", side, cq.role == CqRole::Receive ? "receive" : "send");
}

bool isNfs(const Case& trace, const Connection& connection) {
    return trace.text(connection.protocol) == rpcOverRdma;
}

std::string_view peerHostOf(const Case& trace, const Connection& connection) {
    return hostOf(trace.text(connection.peerAddress));
}

std::string peerInWords(const Case& trace, const Connection& connection) {
    if (connection.peerAddress)
        return std::string(peerHostOf(trace, connection));
    return connection.side == Side::Client ? "the server" : connection.side == Side::Server ? "the client" : "the peer";
}

std::string peerInWords(const Case& trace, const Symptom& symptom) {
    return namesPeer(trace, symptom) ? std::string(hostOf(trace.text(symptom.subject)))
                                     : peerInWords(trace, trace.row(symptom.connection));
}

std::string towardsPeer(const Case& trace, const Connection& connection) {
    if (!connection.peerAddress)
        return {};
    return (connection.side == Side::Server ? " from " : " to ") + peerInWords(trace, connection);
}

std::string whereabouts(const Case& trace, const Symptom& symptom) {
    if (namesPeer(trace, symptom))
        return " to " + peerInWords(trace, symptom);
    if (symptom.isLogged && symptom.subject)
        return fmt::format(" on {}", trace.text(symptom.subject));
    return towardsPeer(trace, trace.row(symptom.connection));
}

std::string symptomInWords(const Case& trace, const Symptom& symptom) {
    const Key<LogIncident> logged = symptom.row.as<LogIncident>();
    std::string text;
    if (symptom.kind == SymptomKind::Terminated)
        text = "The peer terminated the connection because of an error at its end.";
    else if (logged)
        text = incidentInWords(trace.get(logged, &LogIncident::kind));
    else if (const Key<Incident> incident = symptom.row.as<Incident>())
        text = incidentInWords(trace.get(incident, &Incident::kind));
    else if (symptom.code)
        text = statusSentence(symptom);
    else if (symptom.kind == SymptomKind::DeviceLost)
        text = incidentInWords(LogIncidentKind::DeviceRemoved);
    else if (symptom.kind == SymptomKind::Timeout)
        text = "An RPC timed out, so the client dropped the connection.";
    else
        text = "The connection ended with RPCs outstanding.";
    if (symptom.code && symptom.statusKind == StatusKind::Errno && (logged || symptom.row.as<Incident>()))
        text.insert(text.size() - 1, fmt::format(" ({})", errnoInWords(*symptom.code)));
    return symptom.isLogged && symptom.subject ? fmt::format("{}: {}", trace.text(symptom.subject), text) : text;
}

} // namespace rdmascope
