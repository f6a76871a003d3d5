#include "tests/app/run_script.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace rdmascope {
namespace {

using testing::HasSubstr;

/// In the script, `decode` is the command and `$pastes` is their folder.
ScriptResult runDecodeScript(std::string_view script) {
    return runScript(fmt::format(R"(decode() {{ rdmascope decode "$@" 2>&1; }}; pastes=$data/pastes; {})", script));
}

TEST(Decode, GivesEveryLineBackUnchanged) {
    EXPECT_EQ(
        runDecodeScript(R"(for f in "$pastes"/*.txt; do decode "$f" | grep -v '^    => ' | cmp - "$f"; done)").output,
        "");
    EXPECT_EQ(runDecodeScript(R"(printf 'a\r\n\033[31mb\377' | decode)").output, "a\r\n\033[31mb\377");
}

TEST(Decode, ExplainsDumpsAndWrappedLinesWhereTheyEnd) {
    const auto script = R"(gzip -c "$pastes"/15-*.txt | decode | grep -no '=> [A-Z_]*')";
    EXPECT_EQ(runDecodeScript(script).output, "3:=> IB_WC_WR_FLUSH_ERR\n9:=> IB_WC_MW_BIND_ERR\n"
                                              "17:=> IB_WC_MW_BIND_ERR\n20:=> IB_WC_MW_BIND_ERR\n");
}

TEST(Decode, AnswersBeforeTheInputEnds) {
    // The writer goes on only when the answer has arrived; timeout ends a run that would wait for ever.
    const auto script = R"(cd $(mktemp -d) && mkfifo answered &&
        { echo 'rpcrdma: Send: WR flushed (5/0xf9)'; timeout 60 cat answered >/dev/null || echo late; } |
        decode | { read -r line; read -r meaning; timeout 5 tee answered </dev/null; echo "$meaning"; cat; }
        rm answered && rmdir "$PWD")";
    EXPECT_THAT(runDecodeScript(script).output, AllOf(HasSubstr("IB_WC_WR_FLUSH_ERR (5)"), Not(HasSubstr("late"))));
}

TEST(Decode, ExplainsOneValueOfEachKind) {
    EXPECT_THAT(runDecodeScript("decode --wc 12 --event 3 --cm 8 --reject 0x1c").output,
                AllOf(HasSubstr("IB_WC_RETRY_EXC_ERR (12)"), HasSubstr("transport retry counter exceeded"),
                      HasSubstr("IB_EVENT_QP_ACCESS_ERR (3)"), HasSubstr("RDMA_CM_EVENT_REJECTED (8)"),
                      HasSubstr("IB_CM_REJ_CONSUMER_DEFINED (28)")));
    EXPECT_THAT(runDecodeScript("decode --wc 99").output, HasSubstr("UNRECOGNIZED_STATUS (99)"));
}

TEST(Decode, RefusesWhatItCannotUse) {
    EXPECT_EQ(runDecodeScript("decode --wc twelve").exitCode, 2);
    EXPECT_EQ(runDecodeScript(R"(decode "$pastes"/absent.txt)").exitCode, 1);
    const ScriptResult binary = runDecodeScript(R"(decode "$pastes"/../faults/refused-client-6.12.dat)");
    EXPECT_EQ(binary.exitCode, 1);
    EXPECT_THAT(binary.output, HasSubstr("is not text"));
}

} // namespace
} // namespace rdmascope
