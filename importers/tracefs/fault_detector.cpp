#include "importers/tracefs/fault_detector.h"

#include "importers/tracefs/page_editing.h"
#include "importers/tracefs/presets.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace rdmascope {

struct FaultDetector::Rule {
    const char* events;
    const char* field; ///< Empty if the event is a fault whatever it holds.
    bool (*isFault)(std::int32_t value, std::int32_t status);
    const char* meaning;
};

namespace {

bool isAmong(std::int32_t value, std::initializer_list<std::int32_t> values) {
    return std::ranges::find(values, value) != values.end();
}

bool isBadCompletion(std::int32_t status, std::int32_t) {
    return !isAmong(status, {0 /* SUCCESS */, 5 /* WR_FLUSH_ERR */});
}

/// CQ_ERR, QP_FATAL, QP_REQ_ERR, QP_ACCESS_ERR, PATH_MIG_ERR, DEVICE_FATAL, SRQ_ERR, WQ_FATAL.
bool isFatalQpEvent(std::int32_t event, std::int32_t) {
    return isAmong(event, {0, 1, 2, 3, 7, 8, 14, 19});
}

/// ADDR_ERROR, ROUTE_ERROR, CONNECT_ERROR, UNREACHABLE, REJECTED, DEVICE_REMOVAL.
bool isFailedCmEvent(std::int32_t event, std::int32_t status) {
    // The caller tries again after a stale connection's rejection, and normally succeeds.
    const bool isStale = event == 8 && status == 10;
    return isAmong(event, {1, 3, 6, 7, 8, 11}) && !isStale;
}

bool isAlwaysFault(std::int32_t, std::int32_t) {
    return true;
}

constexpr const char* badCompletion = "a completion with an error";
constexpr const char* failedConnection = "a failed connection";

constexpr std::array<FaultDetector::Rule, 12> faultRules{{
    {"rpcrdma:*_wc_*", "status", isBadCompletion, badCompletion},
    {"rvt_cq:rvt_cq_enter", "status", isBadCompletion, badCompletion},
    {"rpcrdma:*_qp_event", "event", isFatalQpEvent, "a fatal QP event"},
    {"rpcrdma:*_qp_error", "event", isFatalQpEvent, "a fatal QP event"},
    {"hfi1_tid:hfi1_msg_tid_timeout", "", isAlwaysFault, "a fatal QP event"},
    {"rdma_cma:cm_event_handler", "event", isFailedCmEvent, failedConnection},
    {"rpcrdma:*_cm_event", "event", isFailedCmEvent, failedConnection},
    {"rpcrdma:xprtrdma_conn_upcall", "event", isFailedCmEvent, failedConnection},
    {"rpcrdma:svcrdma_accept_err", "", isAlwaysFault, failedConnection},
    {"rpcrdma:svcrdma_[pq][dp]_err", "", isAlwaysFault, failedConnection},
    {"ib_cma:icm_no_listener_err", "", isAlwaysFault, "a connection request for a port where nothing listens"},
    {"rpcrdma:*_device_removal", "", isAlwaysFault, "the removal of a device in use"},
}};

/// The number after `label`, searching from `from`; 0 if either is missing.
std::size_t formatNumber(std::string_view format, const std::string& from, std::string_view label) {
    const std::size_t found = format.find(label, std::min(format.find(from), format.size()));
    std::size_t value = 0;
    if (found != std::string_view::npos)
        std::from_chars(format.data() + found + label.size(), format.data() + format.size(), value);
    return value;
}

} // namespace

FaultDetector::FaultDetector(const CaptureDescription& description) : shape_(description.page) {
    for (const auto& [system, format] : description.formats) {
        const std::size_t id = formatNumber(format, "\nID:", "ID: ");
        if (!format.starts_with("name: ") || id > 0xffff)
            continue;
        const std::string name = format.substr(6, format.find('\n') - 6);
        const std::string event = (system + ":").append(name);
        const auto* rule =
            std::ranges::find_if(faultRules, [&](const Rule& each) { return eventMatches(each.events, event); });
        if (rule == faultRules.end())
            continue;
        const std::string field = std::string(" ") + rule->field + ";";
        const Test test{rule, name, formatNumber(format, field, "offset:"), formatNumber(format, field, "size:"),
                        formatNumber(format, " status;", "offset:")};
        if (*rule->field && (test.size == 0 || test.size > 8))
            continue;
        tests_.resize(std::max(tests_.size(), id + 1));
        tests_[id] = test;
    }
}

void FaultDetector::scan(std::string_view page) {
    PageWalker walker(page, shape_);
    while (const auto record = walker.next())
        if (const std::size_t id = walker.eventId(*record); id < tests_.size() && tests_[id].rule)
            examine(tests_[id], walker.time(), *record);
}

void FaultDetector::examine(const Test& test, Time time, std::string_view record) {
    const auto value = static_cast<std::int32_t>(storedNumber(record, test.offset, test.size, shape_.bigEndian));
    const auto status = static_cast<std::int32_t>(storedNumber(record, test.detailOffset, 4, shape_.bigEndian));
    if (!test.rule->isFault(value, status))
        return;
    ++count_;
    // One CPU's pages can arrive after another's later ones.
    if (first_ && first_->time <= time)
        return;
    const std::string field = test.rule->field;
    const std::string detail = field.empty() ? "" : ", " + field + " " + std::to_string(value);
    first_ = Fault{time, test.rule->meaning + (" (" + test.event) + detail + ")"};
}

} // namespace rdmascope
