#include "model/findings/repeated_forms.h"
#include "model/findings/symptom.h"

#include <algorithm>
#include <cerrno>
#include <set>

namespace rdmascope {
namespace {

class TraceReader {
public:
    TraceReader(const Case& trace, const std::vector<Connection>& connections, const std::stop_token& stop)
        : trace_(trace), connections_(connections), stop_(stop) {}

    std::vector<Symptom> read() {
        readStatuses();
        readIncidents();
        for (std::size_t index = 0; index < connections_.size(); ++index)
            readEnd(Key<Connection>(static_cast<std::int64_t>(index) + 1), connections_[index]);
        std::erase_if(symptoms_, [&](const Symptom& each) { return isRepeated(trace_, each.at.source, each.at.time); });
        std::ranges::stable_sort(symptoms_, {},
                                 [&](const Symptom& each) { return trace_.shown(each.at.source, each.at.time); });
        return std::move(symptoms_);
    }

private:
    /// Failed connects and removed devices are read from their connections, which know more of them.
    void readStatuses() {
        for (const Block<StatusRow>& block : trace_.blocks<StatusRow>()) {
            throwIfStopped(stop_);
            if (!block.mayHold(&StatusRow::role, StatusRole::Cause) || !block.mayHold(&StatusRow::isFromLog, 0))
                continue;
            const std::vector<StatusRow> rows = block.rows();
            for (std::size_t place = 0; place < rows.size(); ++place) {
                const StatusRow& row = rows[place];
                if (row.isFromLog || row.role != StatusRole::Cause || row.failure != block.key(place))
                    continue;
                const Symptom symptom = symptomOf(block.key(place), row);
                if (row.kind == StatusKind::WcStatus || row.kind == StatusKind::IbEvent ||
                    (symptom.kind == SymptomKind::FatalEvent && row.connection))
                    symptoms_.push_back(symptom);
            }
        }
    }

    void readIncidents() {
        const std::vector<Incident> incidents = trace_.all<Incident>();
        const std::set<std::pair<Key<Source>, Number>> expected = expectedLateReplies(incidents);
        std::map<Key<Source>, Time> lastAbandoned;
        for (std::size_t index = 0; index < incidents.size(); ++index) {
            const Incident& incident = incidents[index];
            if (incident.kind == IncidentKind::MrsAbandoned && !trace_.get(incident.rpc, &Rpc::xid))
                lastAbandoned[incident.source] = incident.time;
            if (incident.kind == IncidentKind::UnmatchedReply && (expected.contains({incident.source, incident.code}) ||
                                                                  lastAbandoned[incident.source] > incident.time - 60s))
                continue;
            const std::optional<SymptomKind> kind = kindOf(incident);
            if (!kind)
                continue;
            const bool isNoListener = incident.kind == IncidentKind::NoListener;
            symptoms_.push_back({.kind = *kind,
                                 .at = momentOf(incident),
                                 .row = Key<Incident>(static_cast<std::int64_t>(index) + 1),
                                 .statusKind = isNoListener ? StatusKind::CmReject : StatusKind::Errno,
                                 .code = isNoListener        ? codes::noListener
                                         : incident.code < 0 ? incident.code
                                                             : Number(),
                                 .subject = incident.device,
                                 .connection = incident.connection,
                                 .rpc = incident.rpc});
        }
    }

    /// The XIDs of RPCs that were given up or sent again: a reply that matches no request is no surprise for them.
    std::set<std::pair<Key<Source>, Number>> expectedLateReplies(const std::vector<Incident>& incidents) const {
        std::set<std::pair<Key<Source>, Number>> xids;
        if (std::ranges::count(incidents, IncidentKind::UnmatchedReply, &Incident::kind) == 0)
            return xids;
        const auto visit = [&](Key<Rpc>, const Rpc& rpc) {
            if (rpc.side == Side::Client && (rpc.outcome == RpcOutcome::Failed || rpc.transmissions > 1))
                xids.emplace(rpc.source, rpc.xid);
        };
        trace_.scan({.stop = stop_}, visit, &Rpc::source, &Rpc::side, &Rpc::outcome, &Rpc::transmissions, &Rpc::xid);
        for (const Incident& incident : incidents)
            if (incident.kind == IncidentKind::MrsAbandoned)
                xids.emplace(incident.source, trace_.get(incident.rpc, &Rpc::xid));
        return xids;
    }

    std::optional<SymptomKind> kindOf(const Incident& incident) const {
        const auto when = [](bool isSo, SymptomKind kind) { return isSo ? std::optional(kind) : std::nullopt; };
        switch (incident.kind) {
        case IncidentKind::PostFailed: return when(!isInTeardown(incident), SymptomKind::PostFailed);
        case IncidentKind::MarshalFailed:
            // Before 5.4, ENOBUFS also asked for another try.
            return when(incident.code != -EAGAIN && incident.code != -ENOTCONN && incident.code != -ENOBUFS,
                        SymptomKind::MappingFailed);
        case IncidentKind::MappingFailed: return SymptomKind::MappingFailed;
        case IncidentKind::ProtocolError:
        case IncidentKind::UnmatchedReply: return SymptomKind::ProtocolError;
        case IncidentKind::NoListener: return SymptomKind::ConnectFailed;
        case IncidentKind::AcceptFailed: return when(!incident.connection, SymptomKind::ConnectFailed);
        case IncidentKind::DeviceRemoved: {
            // A transport's own event proves that a connection used the device, even if it is not in the trace.
            const Text name = trace_.eventType(trace_.get(incident.event, &EventRow::type)).name;
            return when(!incident.connection && trace_.text(name) != "cm_remove_one", SymptomKind::DeviceLost);
        }
        default: return {};
        }
    }

    bool isInTeardown(const Incident& incident) const {
        const auto hasEnded = [&](const Connection& connection) {
            const Time end = connection.cause.valueOr(connection.end);
            return end && end <= incident.time && connection.causeEvent != incident.event;
        };
        if (incident.connection)
            return hasEnded(connections_[incident.connection.index()]);
        return incident.code == -ENOTCONN || std::ranges::any_of(connections_, [&](const Connection& each) {
                   return each.source == incident.source && hasEnded(each) && each.end > incident.time - 1s;
               });
    }

    void readEnd(Key<Connection> key, const Connection& connection) {
        Symptom symptom{.at = {connection.source, connection.cause.valueOr(connection.end), connection.causeEvent},
                        .row = key,
                        .qpn = connection.qpNum,
                        .connection = key};
        const auto failsToConnect = [&](std::int64_t event) {
            const Number detail = connection.causeCode;
            const bool hasReason = event == codes::rejected && detail > 0;
            symptom.kind = SymptomKind::ConnectFailed;
            symptom.statusKind = hasReason ? StatusKind::CmReject : StatusKind::CmEvent;
            symptom.code = hasReason ? detail : event;
            symptom.errorNumber = detail < 0 ? detail : Number();
            // Without a CM event, all that is known is what the caller got.
            if (event == codes::connectError && detail < 0) {
                symptom.statusKind = StatusKind::Errno;
                symptom.code = std::exchange(symptom.errorNumber, {});
            }
        };
        switch (connection.endReason) {
        case EndReason::Rejected: failsToConnect(codes::rejected); break;
        case EndReason::Unreachable: failsToConnect(codes::unreachable); break;
        case EndReason::AddressError: failsToConnect(codes::addressError); break;
        case EndReason::RouteError: failsToConnect(codes::routeError); break;
        case EndReason::ConnectError: failsToConnect(codes::connectError); break;
        case EndReason::DeviceRemoved:
            symptom.kind = SymptomKind::DeviceLost;
            symptom.subject = connection.device;
            break;
        case EndReason::TimedOut: symptom.kind = SymptomKind::Timeout; break;
        case EndReason::Closed:
        case EndReason::PeerClosed:
        case EndReason::Injected:
        case EndReason::NotRecorded:
            if (connection.outstandingRpcs <= 0)
                return;
            symptom.kind = SymptomKind::Ended;
            symptom.at.event = connection.causeEvent ? connection.causeEvent : firstEndingEvent(key);
            break;
        default: return;
        }
        symptoms_.push_back(symptom);
    }

    Key<EventRow> firstEndingEvent(Key<Connection> key) const {
        Key<EventRow> first;
        for (const Key<ConnectionStep> each : trace_.find(&ConnectionStep::connection, key)) {
            const ConnectionStep step = trace_.row(each);
            if (step.time == connections_[key.index()].end)
                return step.event;
            if (!first && step.kind >= StepKind::Flushes)
                first = step.event;
        }
        return first;
    }

    const Case& trace_;
    const std::vector<Connection>& connections_;
    const std::stop_token& stop_;
    std::vector<Symptom> symptoms_;
};

} // namespace

std::vector<Symptom> tracedSymptoms(const Case& trace, const std::vector<Connection>& connections,
                                    const std::stop_token& stop) {
    return TraceReader(trace, connections, stop).read();
}

} // namespace rdmascope
