#include "model/logs/meaning.h"
#include "tests/support/imported_trace.h"

#include <filesystem>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <regex>

namespace rdmascope {
namespace {

using testing::HasSubstr;

TEST(Statuses, EveryPasteGivesItsStatusesAndNoOtherFailure) {
    int pastes = 0;
    for (const auto& entry : std::filesystem::directory_iterator(dataPath("pastes"))) {
        if (entry.path().extension() != ".txt")
            continue;
        ++pastes;
        const std::string name = "pastes/" + entry.path().stem().string();
        const auto listed = nlohmann::json::parse(dataText(name + ".expect.json"));
        std::string required;
        std::string optional;
        for (const auto& status : listed["statuses"])
            (status["kind"] == "errno" || status["name"] == "IB_WC_SUCCESS" ? optional : required) +=
                fmt::format("{},{},{},{}\n", status["line"].get<int>(), status["kind"].get<std::string>(),
                            status["code"].get<int>(), status["name"].get<std::string>());
        const ImportedTrace& trace = importData({name + ".txt"});
        const std::string select = "SELECT line, kind, code, name FROM statuses WHERE ";
        EXPECT_EQ(trace.csv(select + "kind != 'errno' AND name != 'IB_WC_SUCCESS'"), required) << name;
        EXPECT_THAT(optional, HasSubstr(trace.csv(select + "kind = 'errno' OR name = 'IB_WC_SUCCESS'"))) << name;
    }
    EXPECT_EQ(pastes, 20);
}

TEST(Statuses, NamesAgreeWithTheKernelsOwnFormats) {
    const std::string formats = dataText("forms/event-formats-6.12.txt.zst");
    const std::tuple<std::string, std::string, StatusKind, int> enums[] = {
        {"xprtrdma_wc_send", "REC->status,", StatusKind::WcStatus, 22},
        {"svcrdma_qp_error", "REC->event,", StatusKind::IbEvent, 20},
        {"cm_event_handler", "REC->event,", StatusKind::CmEvent, 16},
        {"icm_send_rej", "REC->reason,", StatusKind::CmReject, 34}};
    const std::regex symbol(R"re(\{ (\d+), "(\w+)" \})re");
    for (const auto& [event, field, kind, count] : enums) {
        const std::size_t start = formats.find(field, formats.find("name: " + event + "\n"));
        const std::string list = formats.substr(start, formats.find(')', start) - start);
        int seen = 0;
        for (std::sregex_iterator match(list.begin(), list.end(), symbol); match != std::sregex_iterator();
             ++match, ++seen)
            EXPECT_EQ(describeStatus(kind, std::stoi((*match)[1])).shortName(), (*match)[2].str());
        EXPECT_EQ(seen, count) << event;
    }
    EXPECT_EQ(describeStatus(StatusKind::WcStatus, 99).label(), "UNRECOGNIZED_STATUS (99)");
    EXPECT_EQ(describeStatus(StatusKind::CmEvent, -1).label(), "UNRECOGNIZED_EVENT (-1)");
    EXPECT_EQ(describeStatus(StatusKind::Errno, -28).constant, "ENOSPC");
}

TEST(Statuses, LinesThatStateOneFailureShareIt) {
    const std::string sql = "SELECT line, role, failure, qpn, vendor_err FROM statuses";
    EXPECT_EQ(importData({"pastes/15-srp-flush-inside-cqe-dump.txt"}).csv(sql),
              "2,consequence,1,,\n7,cause,2,65,120\n14,cause,3,73,120\n15,cause,3,73,\n");
    const std::string failures = "SELECT count(DISTINCT failure) FROM statuses WHERE role = 'cause'";
    EXPECT_EQ(*importData({"pastes/18-nvme-protection-error-iommu.txt"}).number(failures), 1);
    EXPECT_EQ(*importData({"pastes/12-isert-syndrome-is-not-status.txt"}).number(failures), 1);
    EXPECT_EQ(*importData({"pastes/09-nfs-recv-length-inline.txt"}).number(failures), 3);
    EXPECT_EQ(*importData({"pastes/19-nvme-reject-loop.txt"}).number(failures), 3);
    EXPECT_EQ(*importText("[ 1.0] rxe0: qp#19 make_send_cqe: non-flush error status = 12\n"
                          "[ 9.0] scsi host3: ib_srp: failed send status 12\n")
                   .number(failures),
              2);
}

TEST(Statuses, AMessagePastedWithoutItsBeginningIsStillRead) {
    for (const char* line :
         {"RECV for CQE 0x00000000a1 failed with status WR flushed (5)", "wc->status=5 wc->opcode=0",
          "failed RECV status WR flushed (5) for CQE ffff88", "# [ 1.000000] svcrdma: sq wc err status 5"})
        EXPECT_EQ(importText(line).csv("SELECT name FROM statuses"), "IB_WC_WR_FLUSH_ERR\n") << line;
}

TEST(Statuses, SyslogRepeatsAreCountedForTheirOwnHost) {
    const auto trace =
        importText("Mar  4 09:12:40 a kernel: rpcrdma: Send: WR flushed (5/0xf9)\n"
                   "Mar  4 09:12:41 b kernel: eth0: link up\n"
                   "Mar  4 09:12:42 b last message repeated 3 times\n"
                   "Mar  4 09:12:43 a last message repeated 14 times\n"
                   "Mar  4 09:12:44 a kernel: message repeated 7 times: [ svcrdma: sq wc err status 12]\n");
    EXPECT_EQ(trace.csv("SELECT line, code, count FROM statuses"), "1,5,1\n4,5,14\n5,12,7\n");
}

TEST(Statuses, TraceEventsGiveTheSameRowsAsBinaryAndAsText) {
    const std::string sql = "SELECT kind, code, role, count(*), count(DISTINCT failure) FROM statuses GROUP BY 1, 2, 3";
    for (const std::string name : {"faults/refused-client-6.12", "faults/link-loss-client-6.12",
                                   "faults/device-removal-client-6.12", "faults/link-loss-server-6.1"})
        EXPECT_EQ(importData({name + ".dat"}).csv(sql), importData({name + ".ftrace.txt.zst"}).csv(sql)) << name;
    EXPECT_EQ(
        importData({"faults/refused-client-6.12.dat"})
            .csv("SELECT name, count(*), count(DISTINCT failure) FROM statuses WHERE role != 'normal' GROUP BY 1"),
        "IB_CM_REJ_INVALID_SERVICE_ID,1,1\nIB_WC_WR_FLUSH_ERR,8,8\nRDMA_CM_EVENT_REJECTED,2,1\n");
}

TEST(Statuses, OlderEventsAreReadToo) {
    const auto trace = importText(R"(
        a-1 [000] 1.000001: xprtrdma_wc_send: req=0xffff9a1206b20000, unmapped 0 pages: REM_ACCESS_ERR (10/0x88)
        a-1 [000] 1.000002: svcrdma_wc_receive: cqe=ffff888100400040 byte_len=0 status=LOC_LEN_ERR (1/0xd7)
        a-1 [000] 1.000003: xprtrdma_conn_upcall: peer=[192.0.2.1]:20049 r_xprt=0xffff88: REJECTED (8/10)
        a-1 [000] 1.000004: xprtrdma_qp_error: peer=[192.0.2.1]:20049 r_xprt=0xffff88: dev mlx4_0: QP_FATAL (1)
        a-1 [000] 1.000005: svcrdma_qp_error: addr=192.0.2.2 dev=rxe0 event=COMM_EST (4)
        a-1 [000] 1.000006: icm_send_rej: local_id=1 remote_id=2 state=REQ_RCVD reason=REJ_CONSUMER_DEFINED
        a-1 [000] 1.000007: xprtrdma_wc_li: cq_id=5 completion_id=9 status=99 vendor_err=0
    )");
    EXPECT_EQ(trace.csv("SELECT kind, code, vendor_err FROM statuses"),
              "wc_status,10,136\nwc_status,1,215\ncm_event,8,\ncm_reject,10,\nib_event,1,\nib_event,4,\n"
              "cm_reject,28,\nwc_status,99,0\n");
}

TEST(Statuses, ALogLineJoinsTheCompletionThatItRepeats) {
    const std::string failures = "SELECT count(*), count(DISTINCT failure) FROM statuses WHERE code = 12";
    const std::string trace = "faults/link-loss-client-6.12.ftrace.txt.zst";
    EXPECT_EQ(importData({"faults/link-loss-client-6.12.dmesg.txt", trace}).csv(failures), "2,1\n");
    EXPECT_EQ(importTexts({dataText(trace), "[ 95.371199] rxe0: qp#19 f: non-flush error status = 12\n"}).csv(failures),
              "2,2\n");
    EXPECT_EQ(importTexts({dataText(trace), "[ 87.371199] rxe0: qp#20 f: non-flush error status = 12\n"}).csv(failures),
              "2,2\n");
    EXPECT_EQ(importData({trace}).csv("SELECT qpn FROM statuses WHERE code = 12"), "19\n");
}

TEST(Statuses, TimeoutsAndRecoveryAreIncidents) {
    const std::string sql = "SELECT line, kind, subject FROM log_incidents";
    EXPECT_EQ(importData({"faults/nvme-link-loss-client-6.12.dmesg.txt"}).csv(sql),
              "4,recovery_started,nvme0\n8,reconnecting,nvme0\n11,connected,nvme0\n");
    EXPECT_EQ(importData({"faults/iser-link-loss-client-6.12.dmesg.txt"}).csv(sql),
              "1,transport_named,\n9,timeout,connection1:0\n10,recovery_started,connection1:0\n");
    EXPECT_EQ(importData({"pastes/27-hfi1-tid-timeout.txt"}).csv("SELECT qpn FROM log_incidents"), "118\n122\n126\n");
}

TEST(Statuses, EachEventHasItsMeaning) {
    const Case& trace = importData({"pastes/15-srp-flush-inside-cqe-dump.txt"}).trace;
    EventMeanings meanings(trace);
    EXPECT_EQ(meanings.of(Key<EventRow>(1)).text, "");
    EXPECT_EQ(meanings.of(Key<EventRow>(2)).role, StatusRole::Consequence);
    EXPECT_THAT(meanings.of(Key<EventRow>(6)).text,
                AllOf(HasSubstr("IB_WC_MW_BIND_ERR (6), cause"), HasSubstr("QPN 0x41"), HasSubstr("code 0x78")));
    EXPECT_THAT(meanings.of(Key<EventRow>(7)).text, HasSubstr("did not answer"));
}

TEST(Statuses, AListNamesATracesFlushesAndExplainsItsCauses) {
    const auto imported =
        importText("a-1 [000] 1.000001: xprtrdma_wc_send: cq.id=5 cid=1 status=RETRY_EXC_ERR (12/0x0)\n"
                   "a-1 [000] 1.000002: xprtrdma_wc_send: cq.id=5 cid=2 status=WR_FLUSH_ERR (5/0x0)\n");
    EventMeanings meanings(imported.trace);
    EXPECT_THAT(meanings.of(Key<EventRow>(1)).brief, HasSubstr("did not acknowledge"));
    EXPECT_EQ(meanings.of(Key<EventRow>(2)).brief, "IB_WC_WR_FLUSH_ERR (5), consequence: WR flushed");
    EXPECT_THAT(meanings.of(Key<EventRow>(2)).text, HasSubstr("was discarded"));
}

TEST(Statuses, APolledCompletionIsTheFailureThatEnteredTheCq) {
    const auto line = [](std::string_view event, int status, int qpn) {
        return fmt::format(
            "a-1 [000] 1.000001: {}: [hfi1_0] idx 0 wr_id 7 status {} opcode 0,SEND length 0 qpn {} flags 0 imm 0\n",
            event, status, qpn);
    };
    const auto trace =
        importText(line("rvt_cq_enter", 12, 1) + line("rvt_cq_enter", 5, 1) + line("rvt_cq_poll", 12, 1) +
                   line("rvt_cq_poll", 5, 1) + line("rvt_cq_poll", 0, 1) + line("rvt_cq_poll", 12, 2));
    EXPECT_EQ(trace.csv("SELECT line, code, failure FROM statuses"), "1,12,1\n2,5,2\n3,12,1\n4,5,2\n6,12,5\n");
    EXPECT_EQ(trace.csv("SELECT line, count FROM findings JOIN events USING (event)"), "1,1\n6,1\n");
    EXPECT_EQ(importText(line("rvt_cq_enter", 5, 1) + line("rvt_cq_poll", 5, 1)).csv("SELECT count FROM findings"),
              "1\n");
}

} // namespace
} // namespace rdmascope
