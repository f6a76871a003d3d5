#include "model/figures/figures.h"
#include "model/findings/rows.h"
#include "model/hfi1/psn.h"
#include "model/hfi1/rows.h"
#include "model/logs/rows.h"
#include "model/query/event_search.h"
#include "model/rpcrdma/rows.h"
#include "model/status/status_codes.h"

namespace rdmascope {
namespace {

using Term = FilterTerm::Kind;

/// The member is the id that the term names.
template <class Row, class Value> TermRule id(Term kind, Value Row::*member) {
    const auto prepare = [cell = cellOf(member)](const Case&, const FilterTerm& term) { return idTest(cell, term); };
    return {kind, &Row::schema(), prepare, std::is_same_v<Value, Number>};
}

/// The term names the row's own key.
template <class Row> TermRule ownKey(Term kind) {
    return {kind, &Row::schema(), [](const Case&, const FilterTerm& term) { return keysTest({*term.number}); }};
}

/// The row that the member refers to meets the term. Rules of one kind must not refer in a circle.
template <class Row, class Target> TermRule through(Term kind, Key<Target> Row::*member) {
    return {kind, &Row::schema(), [cell = cellOf(member)](const Case& trace, const FilterTerm& term) {
                return referenceTest(trace, cell, Target::schema(), term);
            }};
}

/// A row that refers to this one by the member meets the term.
template <class Referrer, class Row> TermRule referredBy(Term kind, Key<Row> Referrer::*member) {
    return {kind, &Row::schema(), [cell = cellOf(member)](const Case& trace, const FilterTerm& term) {
                return referrerTest(trace, Referrer::schema(), cell, term);
            }};
}

/// The member is a name or an enum, spelled in full.
template <class Row, class Value> TermRule named(Term kind, Value Row::*member) {
    return {kind, &Row::schema(), [cell = cellOf(member)](const Case& trace, const FilterTerm& term) {
                return cellTest(cell, [&trace, term](Cell value) {
                    if constexpr (std::is_enum_v<Value>)
                        return equalIgnoringCase(label(Value(value)), term.value);
                    else
                        return equalIgnoringCase(trace.text(Text(value)), term.value);
                });
            }};
}

bool namesStatus(const FilterTerm& term, StatusKind kind, Cell code) {
    if (term.number)
        return term.kind == Term::Status && (term.isId(code) || (kind == StatusKind::Errno && term.isId(-code)));
    const StatusInfo status = describeStatus(kind, code);
    return (kind != StatusKind::Errno || code < 0) &&
           (containsWord(status.constant, term.value) || containsWord(status.wording, term.value));
}

template <class Row> TermRule statusCode(StatusKind kind, Number Row::*member) {
    const auto prepare = [kind, cell = cellOf(member)](const Case&, const FilterTerm& term) {
        return cellTest(cell, [kind, term](Cell code) { return namesStatus(term, kind, code); });
    };
    return {Term::Status, &Row::schema(), prepare, true};
}

/// A status row of any kind.
BlockTest statedStatusTest(const Case&, const FilterTerm& term) {
    return [term, verdicts = std::map<std::pair<StatusKind, Cell>, bool>()](const AnyBlock& any, const Places& places,
                                                                            Marks& marks) mutable {
        const Block<StatusRow> block(any);
        const auto kinds = block.column(&StatusRow::kind);
        const auto codes = block.column(&StatusRow::code);
        for (const std::size_t place : places) {
            const auto [verdict, isNew] = verdicts.try_emplace({kinds[place], *codes[place]});
            if (isNew)
                verdict->second = codes[place] && namesStatus(term, kinds[place], *codes[place]);
            if (verdict->second)
                marks[place] = true;
        }
    };
}

/// A status is found by its name even in a line that gives only its number.
BlockTest statusWordTest(const Case& trace, FilterTerm term) {
    term.kind = Term::Status;
    return term.number ? nullptr : referrerTest(trace, StatusRow::schema(), cellOf(&StatusRow::event), term);
}

template <class Row> TermRule psnRange(Number Row::*first, Number Row::*last) {
    return {Term::Psn, &Row::schema(), [=](const Case&, const FilterTerm& term) -> BlockTest {
                return [=, psn = maskPsn(term.number)](const AnyBlock& any, const Places& places, Marks& marks) {
                    const auto firsts = Block<Row>(any).column(first);
                    const auto lasts = Block<Row>(any).column(last);
                    for (const std::size_t place : places)
                        if (psnWithin(psn, firsts[place], lasts[place]))
                            marks[place] = true;
                };
            }};
}

/// The finding that the term names links to the row.
template <class Row> TermRule linkedFromFinding() {
    return {Term::Finding, &Row::schema(), [](const Case& trace, const FilterTerm& term) {
                std::vector<Cell> keys;
                for (const ObjectRef object : linksOf(trace, Key<Finding>(*term.number)))
                    if (object.as<Row>())
                        keys.push_back(object.key);
                return keysTest(std::move(keys));
            }};
}

/// The connection that the finding is about, which need not be among its links.
BlockTest findingConnectionTest(const Case& trace, const FilterTerm& term) {
    const Key<Connection> connection = trace.row(Key<Finding>(*term.number)).connection;
    std::vector<Cell> keys;
    if (connection)
        keys.push_back(*connection);
    return keysTest(std::move(keys));
}

template <class Row> TermRule lasting(Term kind, Time Row::*from, Time Row::*to) {
    return {kind, &Row::schema(), [from = cellOf(from), to = cellOf(to)](const Case& trace, const FilterTerm& term) {
                return durationTest(trace, Row::schema(), from, to, term);
            }};
}

/// What the event belongs to meets the term.
TermRule linkedEvent(Term kind) {
    return {kind, &EventRow::schema(), [](const Case& trace, const FilterTerm& term) {
                return referenceTest(trace, std::nullopt, EventLink::schema(), term);
            }};
}

TermRule eventField(Term kind, FieldSpec field) {
    return {kind, &EventRow::schema(),
            [field](const Case& trace, const FilterTerm& term) { return eventFieldTest(trace, field, term); }};
}

} // namespace

const std::vector<TermRule>& termRules() {
    using Wr = WorkRequest;
    constexpr auto kernelId = FieldSpec::Width::Unsigned32;
    // clang-format off
    static const std::vector<TermRule> rules = {
        id(Term::Cq, &Cq::kernelId),
        through(Term::Cq, &CqPoll::cq),
        through(Term::Cq, &Wr::cq),
        referredBy(Term::Cq, &Wr::rpc),
        through(Term::Cq, &MrUse::rpc),
        through(Term::Cq, &Connection::sendCq),
        through(Term::Cq, &Connection::receiveCq),
        through(Term::Cq, &EventLink::cq),
        linkedEvent(Term::Cq),

        id(Term::Xid, &Rpc::xid),
        through(Term::Xid, &Wr::rpc),
        through(Term::Xid, &MrUse::rpc),
        referredBy(Term::Xid, &Rpc::connection),
        through(Term::Xid, &EventLink::rpc),
        linkedEvent(Term::Xid),
        eventField(Term::Xid, {"xid", "xid=%x|xid 0x%x", kernelId}),

        id(Term::Task, &Rpc::taskId),
        named(Term::Task, &Rpc::comm),
        through(Term::Task, &Wr::rpc),
        through(Term::Task, &MrUse::rpc),
        through(Term::Task, &EventLink::rpc),
        linkedEvent(Term::Task),
        id(Term::Task, &EventRow::pid),
        named(Term::Task, &EventRow::comm),

        id(Term::Mr, &Mr::kernelId),
        id(Term::Mr, &MrUse::mrId),
        id(Term::Mr, &MrUse::rkey),
        through(Term::Mr, &Wr::mrUse),
        referredBy(Term::Mr, &MrUse::rpc),
        through(Term::Mr, &EventLink::mrUse),
        linkedEvent(Term::Mr),

        id(Term::Qp, &Connection::qpNum),
        id(Term::Qp, &Cq::qpn),
        through(Term::Qp, &Cq::connection),
        through(Term::Qp, &Wr::cq),
        through(Term::Qp, &Rpc::connection),
        referredBy(Term::Qp, &RpcAttempt::rpc),
        through(Term::Qp, &RpcAttempt::connection),
        through(Term::Qp, &MrUse::connection),
        through(Term::Qp, &EventLink::cq),
        through(Term::Qp, &EventLink::connection),
        id(Term::Qp, &TidRequest::qpn),
        through(Term::Qp, &TidFlow::request),
        id(Term::Qp, &StatusRow::qpn),
        referredBy(Term::Qp, &StatusRow::event),
        linkedEvent(Term::Qp),
        eventField(Term::Qp, {"qpn|qp_num", "qpn %d|qpn=%d|qp_num=%d|qp#%d|QP %d", kernelId}),

        psnRange(&TidFlow::firstPsn, &TidFlow::lastPsn),
        psnRange(&TidFlow::firstIbPsn, &TidFlow::lastIbPsn),
        psnRange(&TidRequest::psn, &TidRequest::lastPsn),
        referredBy(Term::Psn, &TidFlow::request),
        through(Term::Psn, &TidStep::flow),
        referredBy(Term::Psn, &TidStep::event),
        eventField(Term::Psn, {"psn|s_psn", "psn %d|psn=%d", kernelId}),

        ownKey<Connection>(Term::Connection),
        id(Term::Connection, &Cq::connection),
        through(Term::Connection, &Wr::cq),
        id(Term::Connection, &Rpc::connection),
        referredBy(Term::Connection, &RpcAttempt::rpc),
        id(Term::Connection, &RpcAttempt::connection),
        id(Term::Connection, &MrUse::connection),
        id(Term::Connection, &EventLink::connection),
        through(Term::Connection, &EventLink::cq),
        through(Term::Connection, &EventLink::rpc),
        linkedEvent(Term::Connection),

        statusCode(StatusKind::WcStatus, &Wr::status),
        named(Term::Status, &Wr::outcome),
        statusCode(StatusKind::Errno, &Rpc::status),
        named(Term::Status, &Rpc::outcome),
        named(Term::Status, &MrUse::outcome),
        named(Term::Status, &Connection::endReason),
        named(Term::Status, &TidRequest::state),
        named(Term::Status, &TidFlow::state),
        {Term::Status, &StatusRow::schema(), statedStatusTest, true},
        named(Term::Status, &StatusRow::role),
        referredBy(Term::Status, &StatusRow::event),

        linkedFromFinding<Connection>(),
        {Term::Finding, &Connection::schema(), findingConnectionTest},
        linkedFromFinding<Cq>(),
        through(Term::Finding, &Cq::connection),
        linkedFromFinding<Rpc>(),
        linkedFromFinding<Wr>(),
        through(Term::Finding, &Wr::rpc),
        linkedFromFinding<MrUse>(),
        through(Term::Finding, &MrUse::rpc),
        linkedFromFinding<TidRequest>(),
        linkedFromFinding<StatusRow>(),
        linkedFromFinding<EventRow>(),
        referredBy(Term::Finding, &StatusRow::event),
        through(Term::Finding, &EventLink::rpc),
        linkedEvent(Term::Finding),

        named(Term::Type, &Wr::kind),
        named(Term::Type, &Rpc::procedure),
        named(Term::Type, &ProcedureFigures::procedure),
        named(Term::Type, &MrUse::invalidation),
        named(Term::Type, &TidRequest::operation),
        named(Term::Type, &EventTypeRow::name),
        named(Term::Type, &EventTypeRow::system),
        through(Term::Type, &EventRow::type),

        lasting(Term::Longer, &Wr::post, &Wr::complete),
        lasting(Term::Shorter, &Wr::post, &Wr::complete),
        lasting(Term::Longer, &Rpc::start, &Rpc::end),
        lasting(Term::Shorter, &Rpc::start, &Rpc::end),
        lasting(Term::Longer, &MrUse::map, &MrUse::unmap),
        lasting(Term::Shorter, &MrUse::map, &MrUse::unmap),
        lasting(Term::Longer, &Connection::start, &Connection::end),
        lasting(Term::Shorter, &Connection::start, &Connection::end),
        lasting(Term::Longer, &TidRequest::start, &TidRequest::end),
        lasting(Term::Shorter, &TidRequest::start, &TidRequest::end),

        {Term::Word, &EventRow::schema(), statusWordTest},
        through(Term::Word, &Wr::rpc),
        through(Term::Word, &MrUse::rpc),
        {Term::Word, &EventRow::schema(), eventWordTest},
    };
    // clang-format on
    return rules;
}

} // namespace rdmascope
