#include "tests/model/hfi1/constructed_traces.h"

#include <gmock/gmock.h>

// Each rule has a trace where it fires, and near misses where it must not.
namespace rdmascope {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string tidRules(std::string_view text) {
    return importText(text).csv("SELECT rule FROM findings WHERE rule LIKE 'tid-%'");
}

std::string tidRules(const Hfi1Lines& lines) {
    return tidRules(lines.text);
}

constexpr int softwarePsn = 0x80000;

Hfi1Lines openRead() {
    return Hfi1Lines().request("setup_tid_wqe", 0xf1, 0x100, 0x11f, 1).flow("build_read_pkt", 0, 0x100, 0x8000);
}

Hfi1Lines openWriteAtResponder() {
    return Hfi1Lines().request("rcv_write_req", 0xe0, 0x100, 0x101, 2);
}

TEST(TidDiagnoses, EveryFormOfTheScenariosHasTheSameSixFindings) {
    for (const char* file : {"hfi1.dat", "hfi1.ftrace.txt.zst", "hfi1-flow-flags.ftrace.txt.zst"})
        EXPECT_EQ(importData({std::string("constructed/") + file})
                      .csv("SELECT rule, severity, substr(title, instr(title, 'QP'), 7) "
                           "FROM findings WHERE severity != 'info' ORDER BY 3"),
                  "tid-read-sequence-error,warning,QP 0x30\ntid-read-sequence-error,warning,QP 0x34\n"
                  "tid-write-resync,warning,QP 0x40\ntid-write-sequence-nak,warning,QP 0x42\n"
                  "tid-write-sequence-nak,warning,QP 0x46\ntid-flow-exhausted,warning,QP 0x52\n");
    EXPECT_EQ(importText(scenario("a b f")).csv("SELECT rule FROM findings"), "");
}

TEST(TidDiagnoses, EndsInTwoFilesOnUnrelatedClocksMakeOneFinding) {
    const auto trace =
        importTexts({scenario("c d e --side requester"), replaced(scenario("c d e --side responder"), " 10", " 70")});
    EXPECT_EQ(trace.number("SELECT count(*) FROM findings WHERE rule LIKE 'tid-%'"), 6);
}

TEST(TidDiagnoses, ReadSequenceError) {
    const auto flagged = [](Hfi1Lines& lines, int flags) -> Hfi1Lines& {
        return lines.line("rsp_read_kdeth_eflags", fmt::format("psn 0x106 s_flags 0x0 ps_flags {:#x}", flags))
            .flow("read_kdeth_eflags", 0, 0x100, 0x8000, 32, flags ? 5 : 0);
    };
    Hfi1Lines twice = openRead();
    flagged(flagged(twice, 0).sender("restart_rc", softwarePsn), softwarePsn).sender("restart_rc", softwarePsn);
    EXPECT_EQ(twice.csv("SELECT rule, count FROM findings"), "tid-read-sequence-error,1\n");
    EXPECT_THAT(twice.csv("SELECT explanation FROM findings"), HasSubstr("Expected: IB 0x105, KDETH 0x8005"));

    Hfi1Lines congested = openRead().sender("rcv_tid_read_resp", softwarePsn);
    EXPECT_EQ(tidRules(flagged(congested, softwarePsn)), "");
    EXPECT_EQ(tidRules(congested.raw("rvt_rc_timeout", "[hfi1_0] qpn 0x10 s_flags 0x0 psn 0x100")
                           .sender("restart_rc", softwarePsn)),
              "");
}

TEST(TidDiagnoses, ReadSequenceErrorOfAnEarlyDriverNeedsBothLinesOnOneCpu) {
    const auto restartOn = [](int cpu) {
        Hfi1Lines lines = openRead().raw("hfi1_msg_handle_kdeth_eflags", "qpn 0x0 Kdeth error: rhf  0x20000000000080f");
        lines.cpu = 5;
        lines.raw("hfi1_sender_make_rc_req", "[0000:18:00.0] qpn 0x77 state 0x3 s_flags 0x0 ps_flags 0x0").cpu = cpu;
        return lines.sender("restart_rc", 0);
    };
    EXPECT_THAT(restartOn(0).csv("SELECT explanation FROM findings"),
                HasSubstr("a packet of segment 0 was lost. This kernel does not record the expected PSN."));
    EXPECT_EQ(tidRules(restartOn(5)), "");
}

TEST(TidDiagnoses, WriteSequenceNakAndResyncAtEachEndAlone) {
    for (const char* side : {"requester", "responder"}) {
        const auto trace = importText(scenario(fmt::format("d --side {}", side)));
        EXPECT_EQ(trace.csv("SELECT rule, count FROM findings"),
                  "tid-write-sequence-nak,1\ntid-write-sequence-nak,1\ntid-write-resync,1\n");
        EXPECT_THAT(trace.csv("SELECT explanation FROM findings WHERE rule = 'tid-write-resync'"),
                    testing::AllOf(HasSubstr("from generation 0x1a400 to 0x1a401"),
                                   testing::ContainsRegex("for 6[67]\\.. ms")));
    }
}

TEST(TidDiagnoses, WriteSequenceNakNearMisses) {
    const auto flagged = [](Hfi1Lines lines, int error) {
        return lines.line("eflags_err_write",
                          fmt::format(" TID ERR: RcvType 0x0 RcvTypeError {:#x} PSN 0x8009", error));
    };
    const Hfi1Lines idle = openWriteAtResponder().receiver("alloc_res", 0, 0, 3, 0x10);
    EXPECT_EQ(tidRules(flagged(idle, 2).receiver("make_tid_ack", 0, 0, 3, 0x10)), "");
    const Hfi1Lines resynced = Hfi1Lines(idle).receiver("rcv_resync", 0, 0, 3, 0x11);
    EXPECT_EQ(tidRules(flagged(resynced, 4).receiver("make_tid_ack", 0x60, 0, 3, 0x11)), "tid-write-resync\n");
    EXPECT_THAT(tidRules(flagged(resynced, 2).receiver("make_tid_ack", 0x60, 0, 3, 0x11)),
                HasSubstr("tid-write-sequence-nak"));
}

TEST(TidDiagnoses, WriteResyncNearMisses) {
    Hfi1Lines lines = openWriteAtResponder().receiver("alloc_res", 0, 0, 3, 0x10).receiver("alloc_res", 0, 0, 3, 0x11);
    lines.request("make_req_write", 0xf0, 0x200, 0x200, 1, 0, 0, 0, 7);
    lines.line("tid_write_sender_retry_timeout", "s_flags 0x0 ps_flags 0x20000 s_retry 0");
    EXPECT_EQ(tidRules(lines.line("rcv_tid_ack", "aeth 0x1f000002 psn 0x801f req_psn 0x200 resync_psn 0x0")), "");
}

TEST(TidDiagnoses, FlowExhausted) {
    EXPECT_EQ(tidRules(scenario("e --side responder")), "tid-flow-exhausted\n");
    EXPECT_EQ(tidRules(without(scenario("e --side responder"), "qpsleep")), "tid-flow-exhausted\n");
    EXPECT_THAT(importText(scenario("e --side requester")).csv("SELECT rule, explanation FROM findings"),
                testing::ContainsRegex("^tid-flow-exhausted,.*responder short of TID resources"));
    EXPECT_EQ(tidRules(openWriteAtResponder().receiver("alloc_res", 0, 0, 32, 0xfffff)), "");
    EXPECT_EQ(tidRules(openWriteAtResponder().receiver("alloc_res", 0, 1, 3, 0x10)), "");
    EXPECT_EQ(tidRules(openRead().line("rc_ack_do", "aeth 0x2f000002 psn 0x120 opcode 0x2 spsn 0x120 lpsn 0x120")), "");
}

TEST(TidDiagnoses, EntriesExhausted) {
    EXPECT_EQ(tidRules(scenario("g")), "tid-entries-exhausted\n");
    EXPECT_EQ(tidRules(without(scenario("g"), "hfi1_msg_")), "tid-entries-exhausted\n");
    EXPECT_EQ(tidRules(openRead().line("qpsleep", "flags 0x10000000 s_flags 0x10000000 ps_flags 0x0")),
              "tid-entries-exhausted\n");
    Hfi1Lines fullWindow = openRead().request("make_req_read", 0xf1, 0x100, 0x11f, 1, 1, 0, 0, 6);
    EXPECT_EQ(tidRules(fullWindow.line("qpsleep", "flags 0x400 s_flags 0x400 ps_flags 0x0")), "");
}

TEST(TidDiagnoses, RequestOutOfOrder) {
    EXPECT_EQ(tidRules(scenario("c --side responder")), "tid-request-out-of-order\ntid-request-out-of-order\n");
    EXPECT_THAT(tidRules(scenario("c")), Not(HasSubstr("out-of-order")));
    const auto ahead = [](int rnrState) {
        return openWriteAtResponder()
            .receiver("alloc_res", 0, rnrState, 3, 0x10)
            .line("tid_rdma_rcv_err", "psn 0x104 r_psn 0x102  diff 2");
    };
    EXPECT_THAT(ahead(0).csv("SELECT title FROM findings"), HasSubstr("was lost"));
    EXPECT_EQ(tidRules(ahead(2)), "");
}

TEST(TidDiagnoses, RetriesExhaustedExplainsItsStatuses) {
    const auto trace = importText(scenario("j --side requester"));
    EXPECT_EQ(trace.csv("SELECT rule, severity FROM findings"), "tid-retries-exhausted,error\n");
    EXPECT_EQ(trace.csv("SELECT state, outcome, status FROM tid_requests JOIN work_requests USING (post_event)"),
              "failed,failed,12\n");
    Hfi1Lines flushed =
        openRead().line("tid_write_sender_restart_rc", "s_flags 0x0 ps_flags 0x0").complete(1, 12).complete(2, 5);
    EXPECT_EQ(flushed.csv("SELECT rule FROM findings"), "tid-retries-exhausted\n");
    EXPECT_EQ(tidRules(openRead().sender("make_rc_req", 0, 0).complete(2, 5)), "");
}

TEST(TidDiagnoses, ResponderTimeoutInATraceOrALog) {
    const std::string log = "[112.7] hfi1 0000:af:00.0: hfi1_1: [QP162] hfi1_tid_timeout 3994\n";
    const std::string& traced = scenario("j --side responder");
    for (const std::vector<std::string>& inputs : {std::vector{traced}, {log}, {traced, log}})
        EXPECT_EQ(importTexts(inputs).csv("SELECT rule, severity, title FROM findings"),
                  "tid-responder-timeout,error,QP 0xa2 timed out waiting for TID WRITE data\n");
    EXPECT_EQ(tidRules(without(traced, "hfi1_msg_tid_timeout")), "");
}

TEST(TidDiagnoses, DamagedPacket) {
    EXPECT_EQ(tidRules(scenario("h")), "tid-damaged-packet\ntid-read-sequence-error\n");
    const auto withFlags = [](std::uint64_t rhf) {
        return tidRules(
            Hfi1Lines().raw("hfi1_msg_handle_kdeth_eflags", fmt::format("qpn 0x0 Kdeth error: rhf  {:#x}", rhf)));
    };
    EXPECT_EQ(withFlags(0x030000000000380f), "tid-damaged-packet\n");
    EXPECT_EQ(withFlags(0x040000000000080f), "");
}

TEST(TidDiagnoses, NotUsed) {
    EXPECT_THAT(importText(scenario("i")).csv("SELECT rule, severity, explanation FROM findings"),
                testing::ContainsRegex("^tid-not-used,info,.*declined"));
    EXPECT_EQ(tidRules(without(scenario("i"), "opfn")), "");
    constexpr int large = 262144;
    const auto negotiated = [](Hfi1Lines lines) {
        return lines.line("opfn_state_conn_reply", "requested 0x1 completed 0x1 curr 0x0");
    };
    EXPECT_THAT(negotiated({})
                    .line("sge_check_align", "sge 0: vaddr 0x7f0040 sge_length 262144")
                    .post(0, 1, 2, 4, large)
                    .csv("SELECT explanation FROM findings"),
                HasSubstr("not aligned"));
    EXPECT_EQ(tidRules(negotiated(Hfi1Lines().post(0, 1, 2, 0, large))), "");
    EXPECT_EQ(tidRules(negotiated({}).post(0, 1, 2, 1, large).post(1, 2, 2, 0, large - 1)), "");
}

} // namespace
} // namespace rdmascope
