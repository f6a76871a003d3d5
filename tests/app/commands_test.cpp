#include "tests/app/run_script.h"

#include <gmock/gmock.h>

namespace rdmascope {
namespace {

TEST(Commands, ImportedFileNeedsNoOriginalAndComesThroughAPipe) {
    EXPECT_EQ(
        runScript(R"sh(cp "$data/healthy/healthy-v3-6.12.dat" t.dat; rdmascope import t.dat -o t.rdmadb; rm t.dat; ls -A
        cat t.rdmadb | rdmascope query - --format csv --sql "SELECT count(*) AS n FROM events WHERE text != ''")sh")
            .output,
        "t.rdmadb\nn\n8069\n");
}

TEST(Commands, UnusableInputGetsOneSentenceAndLeavesNoOutput) {
    for (const std::string making : {":", ": >bad", "mkdir bad", "head -c 4096 /bin/sh >bad", "echo PERFILE2 >bad"}) {
        const auto result =
            runScript(making + "; rdmascope import bad -o out.rdmadb 2>&1; echo $?; ls -A | grep -v '^bad$'");
        EXPECT_THAT(result.output, testing::MatchesRegex("rdmascope: [^\n]*bad[^\n]*\n1\n")) << making;
    }
}

TEST(Commands, CutInputIsReadInPartWithAWarning) {
    const auto result =
        runScript(R"(f=$data/healthy/midstream-v42-6.12.dat; head -c $(($(wc -c <"$f") * 9 / 10)) "$f" >cut.dat
        rdmascope query cut.dat --format csv --sql 'SELECT count(*) BETWEEN 1 AND 39005 AS partial FROM events' 2>&1)");
    EXPECT_EQ(result.exitCode, 0);
    EXPECT_THAT(result.output, testing::AllOf(testing::StartsWith("rdmascope: warning: cut.dat: "),
                                              testing::EndsWith("partial\n1\n")));
}

TEST(Commands, WrongUsageIsExitTwo) {
    for (const std::string arguments :
         {"import $f", "query $f", "query $f --sql 'SELECT nothing'", "query $f --sql 'SELECT 1' --format xml",
          "query $f --sql 'SELECT 1' --offset other=1", "--no-such-option"})
        EXPECT_EQ(
            runScript("cp \"$data/faults/refused-client-6.12.dat\" t; f=t; rdmascope " + arguments + " 2>/dev/null")
                .exitCode,
            2)
            << arguments;
}

TEST(Commands, OffsetShiftsEveryTimeOfThatInput) {
    EXPECT_EQ(
        runScript(
            R"(cd "$data/faults"; rdmascope query refused-client-6.12.dat refused-server-6.1.dat --offset refused-server-6.1.dat=-0.7 \
        --format csv --sql "SELECT (ts_ns + 500) / 1000 AS us FROM events WHERE name = 'icm_no_listener_err'")")
            .output,
        "us\n119931315\n");
}

TEST(Commands, CacheIsUsedBoundedAndCleared) {
    EXPECT_EQ(runScript(R"(zstd -dqo t.txt "$data/healthy/midstream-v42-6.12.ftrace.txt.zst"
        count() { rdmascope query t.txt --format csv --sql 'SELECT events FROM sources' | tail -1; ls "$XDG_CACHE_HOME/rdmascope" | wc -l; }
        count; count; tail -1 t.txt >last; cat last >>t.txt; count; rdmascope cache --clear >/dev/null
        export RDMASCOPE_CACHE_MIB=0; count)")
                  .output,
              "39006\n1\n39006\n1\n39007\n2\n39007\n0\n");
}

} // namespace
} // namespace rdmascope
