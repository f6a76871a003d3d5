#include "model/details/names.h"

#include "model/details/connection_words.h"
#include "model/details/words.h"
#include "model/events/format.h"
#include "model/hfi1/tid_details.h"
#include "model/query/filter.h"
#include "model/query/source_name.h"

#include <fmt/format.h>

namespace rdmascope {
namespace {

std::string cqName(const Cq& cq) {
    if (cq.kernelId)
        return "CQ " + kernelIdText(cq.kernelId);
    if (cq.side == Side::Verbs && cq.qpn)
        return fmt::format("QP {:#x}", *cq.qpn);
    return capitalized(fmt::format("{}{}{} queue", sideInWords(cq.side), cq.side == Side::Unknown ? "" : " ",
                                   cq.role == CqRole::Unknown ? "completion" : roleInWords(cq.role)));
}

std::string requestName(const Case& trace, const WorkRequest& request) {
    std::string name(kindInWords(request.kind));
    if (const Cq cq = trace.row(request.cq); cq.kernelId || cq.side == Side::Verbs)
        name += ", " + cqName(cq);
    const bool namesMr = request.kind == WrKind::FastReg || request.kind == WrKind::LocalInv;
    if (request.cid)
        name += (request.side == Side::Verbs ? ", wr_id " : namesMr ? ", MR " : ", cid ") + kernelIdText(request.cid);
    return name;
}

std::string rpcName(const Case& trace, const Rpc& rpc) {
    const std::string procedure = rpc.procedure ? printable(trace.text(rpc.procedure)) : "RPC";
    if (rpc.xid)
        return procedure + ' ' + formatHex32(rpc.xid);
    return rpc.taskId ? fmt::format("{}, task {}", procedure, *rpc.taskId) : procedure;
}

std::string connectionName(const Case& trace, const Connection& connection) {
    std::string name = "Connection";
    if (connection.peerAddress)
        name += (connection.side == Side::Server ? " from " : " to ") + printable(trace.text(connection.peerAddress));
    if (connection.qpNum)
        name += fmt::format(", QP {}", *connection.qpNum);
    else if (const Number cq = trace.get(connection.sendCq, &Cq::kernelId))
        name += ", CQ " + kernelIdText(cq);
    return name;
}

std::string eventName(const Case& trace, Key<EventRow> key) {
    const EventRow event = trace.row(key);
    const EventTypeRow& type = trace.eventType(event.type);
    if (type.encoding != Encoding::Log)
        return printable(trace.text(type.name));
    return event.line ? fmt::format("Line {}", *event.line) : "Log line";
}

std::string numbered(std::string_view thing, Number id) {
    return id ? fmt::format("{} {}", thing, kernelIdText(id)) : std::string(thing);
}

} // namespace

std::string kernelIdText(Number id) {
    if (!id)
        return {};
    const bool isAddress = *id < 0 || *id > std::numeric_limits<std::uint32_t>::max();
    return isAddress ? fmt::format("{:#x}", static_cast<std::uint64_t>(*id)) : std::to_string(*id);
}

bool hasSeveralHosts(const Case& trace) {
    return std::ranges::any_of(trace.sources(),
                               [&](const Source& each) { return each.host != trace.sources()[0].host; });
}

std::string bareNameOf(const Case& trace, ObjectRef object) {
    if (const auto key = object.as<Cq>())
        return cqName(trace.row(key));
    if (const auto key = object.as<WorkRequest>())
        return requestName(trace, trace.row(key));
    if (const auto key = object.as<Rpc>())
        return rpcName(trace, trace.row(key));
    if (const auto key = object.as<RpcAttempt>())
        return numbered("Attempt", trace.get(key, &RpcAttempt::number));
    if (const auto key = object.as<Mr>())
        return numbered("MR", trace.get(key, &Mr::kernelId));
    if (const auto key = object.as<MrUse>())
        return numbered(trace.get(key, &MrUse::isWritePad) ? "Write pad, MR" : "MR", trace.get(key, &MrUse::mrId));
    if (const auto key = object.as<Connection>())
        return connectionName(trace, trace.row(key));
    if (const auto key = object.as<ConnectionStep>())
        return stepInWords(trace.row(key));
    if (const auto key = object.as<EventRow>())
        return eventName(trace, key);
    if (const auto key = object.as<StatusRow>())
        return trace.row(key).info().label();
    if (const auto key = object.as<Finding>())
        return printable(trace.text(trace.get(key, &Finding::title)));
    if (const auto key = object.as<TidRequest>())
        return requestTitle(trace.row(key));
    if (const auto key = object.as<Source>())
        return printable(fileName(trace, key));
    if (const auto key = object.as<ProcedureFigures>()) {
        const ProcedureFigures row = trace.row(key);
        return procedureName(trace, row.program, row.version, row.procedure);
    }
    if (!object)
        return {};
    std::string thing = capitalized(object.table->keyName);
    std::ranges::replace(thing, '_', ' ');
    return numbered(thing, object.key);
}

Key<Source> sourceOf(const Case& trace, ObjectRef object) {
    if (!object || !object.table->sourceCell)
        return object.as<Source>();
    return Key<Source>(trace.cell(*object.table, object.key, *object.table->sourceCell));
}

std::string nameOf(const Case& trace, ObjectRef object) {
    const Key<Source> source = sourceOf(trace, object);
    if (!source || object.as<Source>() || object.as<Finding>() || !hasSeveralHosts(trace))
        return bareNameOf(trace, object);
    return bareNameOf(trace, object) + " on " + printable(sourceName(trace, source));
}

std::string procedureName(const Case& trace, Text program, Number version, Text procedure) {
    std::string name = procedure ? printable(trace.text(procedure)) : "Unnamed";
    if (!program)
        return name;
    const std::string_view service = trace.text(program);
    const bool isNfs = service == "nfs" || service == "nfsd";
    return fmt::format("{}{} {}", isNfs ? "NFS" : printable(service),
                       version ? fmt::format("{}v{}", isNfs ? "" : " ", *version) : "", name);
}

Key<ProcedureFigures> procedureKey(const Case& trace, const ProcedureFigures& figures) {
    const auto identity = [](const ProcedureFigures& row) {
        return std::tuple(row.source, row.side, row.program, row.version);
    };
    for (const auto key : trace.find(&ProcedureFigures::procedure, figures.procedure))
        if (identity(trace.row(key)) == identity(figures))
            return key;
    return {};
}

std::string clockInWords(const Source& source) {
    if (source.alignment == Alignment::Unaligned || source.offset.valueOr(0) == 0)
        return std::string(alignmentInWords(source.alignment));
    const auto milliseconds = [](std::int64_t nanoseconds) { return std::abs(static_cast<double>(nanoseconds)) / 1e6; };
    const double offset = milliseconds(*source.offset);
    std::string words = offset < 1000 ? fmt::format("{:.1f} ms", offset) : fmt::format("{:.4f} s", offset / 1000);
    words += source.offset < 0 ? " ahead" : " behind";
    if (source.offsetError)
        words += fmt::format(" (±{})", formatDuration(source.offsetError));
    return words;
}

std::string hostTerm(const Case& trace, Key<Source> source) {
    return hasSeveralHosts(trace) ? "host:" + quotedForFilter(sourceName(trace, source)) + ' ' : "";
}

} // namespace rdmascope
