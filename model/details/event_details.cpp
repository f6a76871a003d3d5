#include "model/details/describers.h"
#include "model/details/names.h"
#include "model/details/relatives.h"
#include "model/details/words.h"
#include "model/events/format.h"
#include "model/hfi1/tid_details.h"
#include "model/logs/cqe_dump.h"
#include "model/logs/meaning.h"
#include "model/status/mellanox.h"

#include <fmt/format.h>

namespace rdmascope {
namespace {

void markDump(TraceLine& line) {
    const auto row = parseCqeRow(line.text);
    if (!row)
        return;
    const auto mark = [&](TextSpan span, std::string meaning) {
        line.marks.push_back({span.offset, span.length, std::move(meaning)});
    };
    const StatusInfo status = describeStatus(StatusKind::WcStatus, statusOfSyndrome(row->syndrome()));
    mark(row->vendorErrorSpan(), "vendor code");
    mark(row->syndromeSpan(), "syndrome, which the driver turns into " + status.label());
    mark(row->qpnSpan(), "QPN");
}

void addStatus(Sheet& sheet, Key<StatusRow> key) {
    constexpr std::size_t mostRepeats = 8;
    const Case& trace = sheet.trace();
    const StatusRow row = trace.row(key);
    StatusInfo status = row.info();
    status.role = row.role;
    sheet.status(status);
    sheet.text("Operation", row.operation);
    sheet.text("About", row.subject);
    if (row.qpn)
        sheet.fact("QPN", fmt::format("{0:#x} ({0})", *row.qpn));
    if (row.vendorError > 0) {
        const bool isMellanox = row.isFromDump || trace.text(row.driver).starts_with("mlx");
        const std::string_view hint = isMellanox ? mellanoxVendorHint(status.code, *row.vendorError) : "";
        sheet.fact("Vendor code", fmt::format("{:#x}{}{}", *row.vendorError, hint.empty() ? "" : ": ", hint));
    }
    if (row.count > 1)
        sheet.fact("Repeated", formatCount(row.count) + " times");
    if (row.isFromDump && !sheet.details().traceLines.empty())
        markDump(sheet.details().traceLines.front());
    sheet.relate(row.connection);
    if (!row.failure || row.role != StatusRole::Cause)
        return;
    for (const Key<StatusRow> same : trace.find(&StatusRow::failure, row.failure))
        if (const auto event = trace.get(same, &StatusRow::event);
            event != row.event && sheet.details().related.size() < mostRepeats)
            sheet.relate(event, "the same failure");
}

} // namespace

void describeEvent(Sheet& sheet, Key<EventRow> key) {
    const Case& trace = sheet.trace();
    const EventRow event = trace.row(key);
    const EventTypeRow& type = trace.eventType(event.type);
    const bool isLog = type.encoding == Encoding::Log;
    const Meaning meaning = EventMeanings(trace).of(key);
    sheet.line("", key);
    if (meaning.role && meaning.role != StatusRole::Normal)
        sheet.conclude(roleInWords(*meaning.role), toneOf(*meaning.role));
    if (meaning.statuses.empty())
        sheet.say(meaning.text);
    else
        for (const Key<LogIncident> incident : trace.find(&LogIncident::event, key))
            sheet.say(incidentInWords(trace.get(incident, &LogIncident::kind)));
    for (const Key<StatusRow> status : meaning.statuses)
        addStatus(sheet, status);

    for (Fact& field : hfi1EventFacts(trace, key))
        sheet.details().facts.push_back(std::move(field));

    sheet.time("Time", event.time, isLog ? "approximate" : "");
    if (event.pid)
        sheet.fact("Task", fmt::format("{}-{}{}", printable(trace.text(event.comm)), *event.pid,
                                       event.cpu ? fmt::format(" on CPU {}", *event.cpu) : ""));
    if (!isLog) {
        sheet.text("System", type.system);
        sheet.fact("Line", kernelIdText(event.line));
    }
    sheet.text(isLog ? "Host" : "Instance", type.instance);
    if (trace.sources().size() > 1)
        sheet.object("Source", event.source);
    for (const ObjectRef owner : ownersOf(trace, key)) {
        const auto request = owner.as<WorkRequest>();
        sheet.relate(owner, request ? requestInBrief(trace.row(request)) : "");
    }
}

void describeStatusRow(Sheet& sheet, Key<StatusRow> key) {
    const StatusRow row = sheet.trace().row(key);
    sheet.details().title = bareNameOf(sheet.trace(), row.event);
    describeEvent(sheet, row.event);
}

void describeIncident(Sheet& sheet, Key<Incident> key) {
    const Incident incident = sheet.trace().row(key);
    sheet.details().title = nameOf(sheet.trace(), incident.event);
    sheet.say(incidentInWords(incident.kind));
    if (incident.kind == IncidentKind::MrsCreated)
        sheet.count("MRs", incident.code);
    else if (incident.kind == IncidentKind::UnmatchedReply && incident.code)
        sheet.fact("XID", formatHex32(incident.code));
    else if (incident.kind == IncidentKind::QpEvent && incident.code)
        sheet.status(describeStatus(StatusKind::IbEvent, *incident.code));
    else if (incident.code && incident.code < 0)
        sheet.status(describeStatus(StatusKind::Errno, *incident.code));
    sheet.time("Time", incident.time);
    if (incident.until > incident.time)
        sheet.duration("Lasted", elapsed(incident.time, incident.until));
    sheet.text("Device", incident.device);
    sheet.relate(incident.rpc);
    sheet.relate(incident.connection);
    sheet.line("Event", incident.event);
}

void describeLogIncident(Sheet& sheet, Key<LogIncident> key) {
    const LogIncident incident = sheet.trace().row(key);
    sheet.details().title = bareNameOf(sheet.trace(), incident.event);
    describeEvent(sheet, incident.event);
    sheet.text("Driver", incident.driver);
}

} // namespace rdmascope
