#include "model/details/relatives.h"

#include "model/details/details.h"
#include "model/findings/rows.h"
#include "model/hfi1/tid_details.h"
#include "model/logs/rows.h"
#include "model/query/progress.h"

#include <set>

namespace rdmascope {
namespace {

/// Objects in the order in which they were first added.
class Family {
public:
    Family(const Case& trace, ObjectRef self) : trace_(trace), seen_{self} {}

    void add(ObjectRef object) {
        if (trace_.has(object) && seen_.insert(object).second)
            members_.push_back(object);
    }
    template <class Objects> void addAll(const Objects& objects) {
        for (const ObjectRef object : objects)
            add(object);
    }
    /// Whatever a row's own cells refer to.
    void addReferences(ObjectRef object) {
        for (std::size_t cell = 0; cell < object.table->cellTypes.size(); ++cell)
            if (const auto target = object.table->cellTypes[cell].target; target && target != &Source::schema)
                add({target(), trace_.cell(*object.table, object.key, cell)});
    }
    std::vector<ObjectRef> take() { return std::move(members_); }

private:
    const Case& trace_;
    std::set<ObjectRef> seen_;
    std::vector<ObjectRef> members_;
};

void addRpcFamily(Family& family, const Case& trace, Key<Rpc> key) {
    const Key<Rpc> peer = trace.get(key, &Rpc::peer);
    family.add(key);
    family.add(peer);
    for (const Key<Rpc> half : {key, peer}) {
        if (!half)
            continue;
        family.addAll(trace.find(&WorkRequest::rpc, half));
        family.addAll(trace.find(&MrUse::rpc, half));
        family.addReferences(half);
        for (const Key<RpcAttempt> attempt : trace.find(&RpcAttempt::rpc, half)) {
            family.add(attempt);
            family.add(trace.get(attempt, &RpcAttempt::connection));
        }
    }
}

} // namespace

std::vector<ObjectRef> ownersOf(const Case& trace, Key<EventRow> event) {
    if (!event)
        return {};
    const EventLink link = trace.has(Key<EventLink>(*event)) ? trace.row(Key<EventLink>(*event)) : EventLink();
    Family owners(trace, event);
    owners.addAll(trace.find(&WorkRequest::postEvent, event));
    owners.addAll(trace.find(&WorkRequest::completeEvent, event));
    owners.add(link.mrUse);
    owners.add(link.rpc);
    owners.add(link.cq);
    owners.add(link.connection);
    return owners.take();
}

Key<Rpc> rpcOf(const Case& trace, ObjectRef object) {
    if (const auto request = object.as<WorkRequest>())
        return trace.get(request, &WorkRequest::rpc);
    if (const auto use = object.as<MrUse>())
        return trace.get(use, &MrUse::rpc);
    if (const auto attempt = object.as<RpcAttempt>())
        return trace.get(attempt, &RpcAttempt::rpc);
    if (const auto incident = object.as<Incident>())
        return trace.get(incident, &Incident::rpc);
    if (const auto event = object.as<EventRow>())
        return trace.get(Key<EventLink>(*event), &EventLink::rpc);
    return object.as<Rpc>();
}

Key<Connection> connectionOf(const Case& trace, ObjectRef object) {
    if (!object || object.as<Connection>())
        return object.as<Connection>();
    if (const auto request = object.as<WorkRequest>())
        return trace.get(trace.get(request, &WorkRequest::cq), &Cq::connection);
    if (const auto event = object.as<EventRow>()) {
        const EventLink link = trace.row(Key<EventLink>(*event));
        return link.connection ? link.connection
               : link.cq       ? trace.get(link.cq, &Cq::connection)
                               : trace.get(link.rpc, &Rpc::connection);
    }
    for (std::size_t cell = 0; cell < object.table->cellTypes.size(); ++cell)
        if (object.table->cellTypes[cell].target == &Connection::schema)
            return Key<Connection>(trace.cell(*object.table, object.key, cell));
    return {};
}

std::vector<ObjectRef> relatives(const Case& trace, ObjectRef object, Progress& progress) {
    if (!trace.has(object))
        return {};
    Family family(trace, object);
    if (const auto finding = object.as<Finding>())
        family.addAll(linksOf(trace, finding));
    family.addAll(tidRelatives(trace, object));
    if (const auto event = object.as<EventRow>()) {
        family.addAll(trace.find(&ConnectionStep::event, event));
        family.addAll(ownersOf(trace, event));
        for (const Key<StatusRow> status : trace.find(&StatusRow::event, event)) {
            family.add(status);
            if (const StatusRow row = trace.row(status); row.failure && row.role == StatusRole::Cause)
                for (const Key<StatusRow> same : trace.find(&StatusRow::failure, row.failure))
                    family.add(trace.get(same, &StatusRow::event));
        }
    } else if (const auto connection = object.as<Connection>()) {
        const Connection row = trace.row(connection);
        family.addAll(std::initializer_list<ObjectRef>{row.peer, row.sendCq, row.receiveCq, row.causeEvent});
    } else if (const auto use = object.as<MrUse>()) {
        const MrUse row = trace.row(use);
        family.addAll(std::initializer_list<ObjectRef>{row.mr, row.mapEvent, row.invalidateEvent, row.endEvent});
        family.addAll(trace.find(&WorkRequest::mrUse, use));
    } else if (const auto mr = object.as<Mr>()) {
        family.addAll(trace.find(&MrUse::mr, mr));
    } else if (!object.as<Rpc>()) {
        family.addReferences(object);
    }
    progress.check();
    if (const Key<Rpc> rpc = rpcOf(trace, object); rpc && !object.as<EventRow>())
        addRpcFamily(family, trace, rpc);
    family.add(connectionOf(trace, object));
    return family.take();
}

} // namespace rdmascope
