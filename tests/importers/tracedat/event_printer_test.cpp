#include "importers/tracedat/container.h"
#include "model/events/print_grammar.h"
#include "tests/importers/tracedat/read_recording.h"

#include <gmock/gmock.h>

extern "C" {
#include <event-parse.h>
}

namespace rdmascope {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view sampleFields = "\tfield:int zero;\toffset:8;\tsize:4;\tsigned:1;\n"
                                          "\tfield:int minus;\toffset:12;\tsize:4;\tsigned:1;\n"
                                          "\tfield:u8 pair[4];\toffset:16;\tsize:4;\tsigned:0;\n"
                                          "\tfield:__data_loc char[] word;\toffset:20;\tsize:4;\tsigned:0;\n";
constexpr auto sampleRecord = "\7\0\0\0\1\0\0\0"
                              "\0\0\0\0"
                              "\xfb\xff\xff\xff"
                              "\1\2\3\xff"
                              "\x18\0\3\0"
                              "hi\0\0"sv;
constexpr std::string_view sampleByName = "zero=0 minus=-5 pair=ARRAY[01, 02, 03, ff] word=hi";

std::string formatOf(std::string_view name, std::string_view fields, std::string_view printed) {
    return fmt::format("name: {}\nID: 7\nformat:\n\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
                       "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n{}\nprint fmt: {}\n",
                       name, fields, printed);
}

std::string printSample(std::string_view printed, std::string_view record = sampleRecord,
                        std::string_view fields = sampleFields) {
    const EventType type = TepHandle(false, 8).describe("test", formatOf("sample", fields, printed));
    return EventPrinter({}).print(type, record);
}

std::string repeated(std::string_view text, int times) {
    std::string all;
    while (times-- > 0)
        all += text;
    return all;
}

TEST(EventPrinter, PrintsRiskyFormatsWhenTheRecordMakesThemSafe) {
    EXPECT_EQ(printSample(R"("%d", REC->zero ? 10 / REC->zero : 7)"), "7");
    EXPECT_EQ(printSample(R"x("sizeof(int) %d", sizeof(unsigned long) / sizeof(REC->pair))x"), "sizeof(int) 2");
    EXPECT_EQ(printSample(R"("%d", 10 / REC->pair[1])"), "5");
    EXPECT_EQ(printSample(R"("%*s|%s", REC->pair[2], __get_str(word), __print_hex(REC->pair, REC->pair[1]))"),
              " hi|01 02");
}

TEST(EventPrinter, ShowsFieldsByNameAndStaysSilentWhereAFormatIsBad) {
    const std::vector<std::string> bad{R"("%s", kernel_helper(p, REC->zero))",
                                       R"("%d", 1 / REC->zero)",
                                       R"("%d", 1 % REC->zero)",
                                       R"("%d", 8 / 2 / 4)",
                                       R"("%s", __print_symbolic(REC->zero, { 1 / 0, "x" }))",
                                       R"("%d", REC->pair[REC->minus])",
                                       R"("%d", REC->absent)",
                                       R"("%d", 1 ? 2 : REC->pair[0])",
                                       R"("%d", (u8 *)(REC->pair)[0][0])",
                                       R"("%d", REC->pair[-0 ? 0 : 0])",
                                       R"("%d", 8 / (0 + REC->zero))",
                                       R"("%d", REC->zero * name % other)",
                                       R"("%d", __builtin_expect(1, REC->zero) / 0)",
                                       R"("%s", __print_flags(REC->absent, "|", { 1, "x" }))",
                                       R"("%s", __print_symbolic(REC->absent, { 1, "x" }))",
                                       R"("%s", __get_str(zero))",
                                       R"("%s", __get_cpumask(absent))",
                                       R"("%s", __print_hex(REC->pair, REC->minus))",
                                       R"("%s", __print_hex(1 + 1, 2))",
                                       R"("%s", __print_array(REC->pair, 2000000000, 8))",
                                       R"("%pI6c", 1 / REC->zero)",
                                       R"("%*s", REC->minus, __get_str(word))",
                                       R"("%*.*s", 1, 1, __get_str(word))",
                                       R"("%2000000000d", REC->zero)",
                                       R"("%ls", __get_str(word))",
                                       R"("%d %d", REC->zero)",
                                       R"("%d", REC->zero ? 1)",
                                       R"("unfinished)",
                                       R"("%d", )" + repeated("(", 50'000) + "1" + repeated(")", 50'000),
                                       R"("%d", )" + repeated("1+", 50'000) + "1",
                                       R"("%d", )" + repeated("~", 100'000) + "1"};
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    for (const std::string& printed : bad)
        EXPECT_EQ(printSample(printed), sampleByName) << printed.substr(0, 80);
    EXPECT_EQ(testing::internal::GetCapturedStderr() + testing::internal::GetCapturedStdout(), "");
}

TEST(EventPrinter, InventsNothingForARecordThatIsTooShort) {
    constexpr std::string_view printed = R"("%d %s", REC->minus, __get_str(word))";
    EXPECT_EQ(printSample(printed), "-5 hi");
    EXPECT_EQ(printSample(printed, sampleRecord.substr(0, 12)), "zero=0 minus=(cut off) pair=ARRAY[] word=");
    EXPECT_EQ(printSample(printed, std::string(sampleRecord).replace(20, 4, "\xf0\xff\xff\xff")),
              "zero=0 minus=-5 pair=ARRAY[01, 02, 03, ff] word=");
}

TEST(EventPrinter, KeepsAnEventWhoseFieldListIsBad) {
    for (const char* field : {"\tfield:int far;\toffset:2000000000;\tsize:4;\tsigned:1;\n",
                              "\tfield:int a[;\toffset:8;\tsize:4;\n", "\tfield:;\n"})
        EXPECT_EQ(printSample(R"("%d", REC->far)", sampleRecord, field), "28 bytes in an unknown format");
}

TEST(EventPrinter, ChecksTheFormatOfEachTracePrintk) {
    const std::string format = formatOf("bprint",
                                        "\tfield:unsigned long ip;\toffset:8;\tsize:8;\tsigned:0;\n"
                                        "\tfield:const char * fmt;\toffset:16;\tsize:8;\tsigned:0;\n\tfield:u32 "
                                        "buf[];\toffset:24;\tsize:0;\tsigned:0;\n",
                                        R"("%ps: %s", (void *)REC->ip, REC->fmt)");
    const EventType type = TepHandle(false, 8).describe("ftrace", format);
    EventPrinter printer(
        {.kernelSymbols = "10 T caller\n20 T next\n",
         .printkFormats = "0x1 : \"got %d\\n\"\n0x2 : \"%*s\"\n0x3 : \"%d %d %d\"\n0x4 :\n0x5 : \"\"\n"});
    const auto print = [&](char address) {
        return printer.print(type, std::string("\7\0\0\0\1\0\0\0"
                                               "\x11\0\0\0\0\0\0\0"
                                               "?\0\0\0\0\0\0\0"
                                               "\xfb\xff\xff\xff"sv)
                                       .replace(16, 1, 1, address));
    };
    EXPECT_EQ(print(2), "ip=17 fmt=2 buf=ARRAY[fb, ff, ff, ff]");
    print(3);
    EXPECT_EQ(print(1), "caller: got -5");
}

TEST(EventPrinter, TheChecksPassEveryKernelFormatThatTheLibraryCanPrint) {
    const char* own = std::getenv("RDMASCOPE_FORMATS_FROM");
    for (const char* path : {RDMASCOPE_TEST_DATA "/forms/writes-6.12.dat",
                             own ? own : RDMASCOPE_TEST_DATA "/healthy/pair-server-6.1.dat"}) {
        const InputFile file = InputFile::open(path);
        const std::vector<EventFormat> formats = readContainer(file).formats;
        EXPECT_GT(formats.size(), 100);
        for (const auto& [system, text] : formats) {
            const std::optional<FormatParts> parts = splitFormat(text, 8);
            TepHandle library(false, 8);
            const tep_event* event = library.parse(system, parts ? parts->text(1, parts->printExpression) : text);
            EXPECT_TRUE(parts || !event) << text;
            if (parts && event && !(event->flags & TEP_EVENT_FL_FAILED)) {
                EXPECT_TRUE(hasPlainPrintExpression(*parts) && widthArguments(event->print_fmt.format))
                    << parts->printExpression;
            }
        }
    }
}

} // namespace
} // namespace rdmascope
