#include "model/events/errors.h"
#include "model/events/field.h"
#include "tests/importers/text/read_text_sample.h"

#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>
#include <random>

namespace rdmascope {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string firstLines(const std::string& name, int count) {
    const std::string text = testText(name);
    std::size_t end = 0;
    while (count-- > 0)
        end = text.find('\n', end) + 1;
    return text.substr(0, end);
}

std::string packed(std::string_view text, int filter) {
    std::string bytes(text.size() + 4096, '\0');
    std::size_t used = 0;
    const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(), &archive_write_free);
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), &archive_entry_free);
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_write_add_filter(writer.get(), filter);
    archive_write_set_format_raw(writer.get());
    archive_write_open_memory(writer.get(), bytes.data(), bytes.size(), &used);
    archive_write_header(writer.get(), entry.get());
    archive_write_data(writer.get(), text.data(), text.size());
    archive_write_close(writer.get());
    return bytes.substr(0, used);
}

std::string eachLine(std::string_view text, std::string_view before, std::string_view after) {
    std::string changed;
    for (const std::string_view line : split(text, '\n'))
        changed += fmt::format("{}{}{}", before, line, after);
    return changed;
}

std::string wrapped(std::string_view text, std::size_t width) {
    std::string changed;
    for (std::string_view line : split(text, '\n')) {
        while (line.size() > width && !line.starts_with('#')) {
            const std::size_t space = std::min(line.rfind(' ', width), line.size());
            changed.append(line.substr(0, space)) += '\n';
            line.remove_prefix(std::min(line.find_first_not_of(' ', space), line.size()));
        }
        changed.append(line) += '\n';
    }
    return changed;
}

std::string quotedPrintable(std::string_view text) {
    std::string changed;
    std::size_t column = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool needsEscape = text[at] == '=' || text.substr(at).starts_with(" \n");
        const std::string piece = needsEscape ? fmt::format("={:02X}", int{text[at]}) : std::string(1, text[at]);
        if (text[at] != '\n' && column + piece.size() > 75) {
            changed += "=\n";
            column = 0;
        }
        changed += piece;
        column = text[at] == '\n' ? 0 : column + piece.size();
    }
    return changed;
}

std::string utf16(std::string_view text, bool bigEndian) {
    std::string changed = bigEndian ? "\xfe\xff" : "\xff\xfe";
    for (const char c : text)
        changed.append({bigEndian ? '\0' : c, bigEndian ? c : '\0'});
    return changed;
}

std::vector<std::string> contentOf(const TextSample& sample) {
    return sample.each([](const TextSample::Entry& entry) {
        std::string text =
            fmt::format("{} {} {} {}", entry.event.time.ns(), entry.comm, entry.type.name, entry.payload);
        std::erase(text, ' ');
        return text;
    });
}

TEST(DamagedText, GivesTheSameEventsAsTheCleanText) {
    for (const std::string& clean :
         {firstLines("faults/refused-client-6.12.ftrace.txt.zst", 60), firstLines("constructed/dprintk-task.txt", 40),
          testText("faults/nvme-link-loss-client-6.12.dmesg.txt"), testText("pastes/27-hfi1-tid-timeout.txt")}) {
        const std::pair<std::string_view, std::string> variants[] = {
            {"CRLF", eachLine(clean, "", "\r\n")},
            {"serial console", eachLine(clean, "", "\r\r\n")},
            {"CR", eachLine(clean, "", "\r")},
            {"BOM", "\xef\xbb\xbf" + clean},
            {"UTF-16LE", utf16(eachLine(clean, "", "\r\n"), false)},
            {"UTF-16BE", utf16(clean, true)},
            {"UTF-16 without BOM", utf16(clean, false).substr(2)},
            {"colour", eachLine(clean, "\033[32m", "\033[0m\033[K\n")},
            {"quoted", eachLine(clean, "> > >>   ", "\n")},
            {"framed", eachLine(clean, "│", "   │\n")},
            {"blank lines", eachLine(clean, "", "\n\n")},
            {"title", "Log of node 7, taken on Monday\n=====\n\n```text\n" + clean + "```\nThanks,\n"},
            {"zeros", clean + std::string(3 << 20, '\0') + "\n"},
            {"wrapped", wrapped(clean, 78)},
            {"wrapped and quoted", eachLine(wrapped(clean, 72), "> ", "\n")},
            {"quoted-printable", quotedPrintable(clean)},
            {"gzip", packed(clean, ARCHIVE_FILTER_GZIP)},
            {"xz", packed(clean, ARCHIVE_FILTER_XZ)},
            {"zstd of UTF-16", packed(utf16(clean, false), ARCHIVE_FILTER_ZSTD)},
        };
        const auto expected = contentOf(TextSample(clean));
        for (const auto& [name, text] : variants)
            EXPECT_EQ(contentOf(TextSample(text)), expected) << name;
    }
}

TEST(DamagedText, ACompressedTraceDatIsUnpacked) {
    const std::string dat = testText("faults/refused-client-6.12.dat");
    EXPECT_EQ(contentOf(TextSample(packed(dat, ARCHIVE_FILTER_GZIP))), contentOf(TextSample(dat)));
}

TEST(DamagedText, WhatIsNotATraceIsRefusedWithItsCause) {
    std::mt19937 random(1);
    std::string junk(100'000, '\0');
    std::ranges::generate(junk, [&] { return static_cast<char>(random()); });
    const std::pair<std::string, std::string> refusals[] = {
        {"Dear all,\n\nthe status of my order is 12.\nnote: nothing here\n", "test.txt: has no line of a trace"},
        {"\n\n", "dmesg, journalctl or syslog"},
        {junk, "is binary data"},
        {std::string(2 << 20, 'x'), "over the limit of 1 MiB"},
        {packed("[ 1.0] a\n", ARCHIVE_FILTER_XZ).substr(0, 20), "xz data is cut short or damaged"},
    };
    for (const auto& refusal : refusals)
        EXPECT_THAT([&] { return TextSample(refusal.first); }, ThrowsMessage<FileError>(HasSubstr(refusal.second)));
    const TextSample oneLongLine("[ 1.0] a\n" + std::string(3 << 20, 'x') + "\n[ 2.0] b\n");
    EXPECT_THAT(oneLongLine.numberedPayloads(), testing::ElementsAre("1 [ 1.0] a", "3 [ 2.0] b"));
    EXPECT_THAT(oneLongLine.source.info.warnings, testing::ElementsAre(HasSubstr("line 2")));
}

TEST(DamagedText, SeededCutsAndFlipsLoseNothingInSilence) {
    const std::string trace = testText("faults/refused-client-6.12.ftrace.txt.zst");
    const std::size_t events = TextSample(trace).entries.size();
    const std::string inputs[] = {trace, packed(trace, ARCHIVE_FILTER_GZIP), packed(trace, ARCHIVE_FILTER_XZ),
                                  packed(trace, ARCHIVE_FILTER_ZSTD)};
    std::mt19937 random(20049);
    for (int round = 0; round < 200; ++round) {
        for (std::string damaged : inputs) {
            const std::size_t at = 1 + random() % (damaged.size() - 1);
            if (round % 2 == 0)
                damaged.resize(at);
            else
                damaged[at] = static_cast<char>(damaged[at] ^ (1 << random() % 8));
            try {
                const TextSample sample(damaged);
                EXPECT_TRUE(sample.entries.size() >= events || !sample.source.info.warnings.empty() ||
                            !sample.skipped.empty())
                    << "round " << round << ", byte " << at;
            } catch (const FileError& error) {
                EXPECT_THAT(error.what(), testing::StartsWith("test.txt: "));
            }
        }
    }
}

TEST(DamagedText, ACutLogKeepsEveryWholeLine) {
    const std::string log = testText("faults/nvme-link-loss-client-6.12.dmesg.txt");
    const auto whole = TextSample(log).numberedPayloads();
    for (std::size_t length = log.find('\n') + 1; length < log.size(); length += 3) {
        const std::string_view cut = std::string_view(log).substr(0, length);
        const auto read = TextSample(cut).numberedPayloads();
        const auto lines = static_cast<std::size_t>(std::ranges::count(cut, '\n'));
        ASSERT_GE(read.size(), lines);
        EXPECT_THAT(read[lines - 1], testing::StartsWith(whole[lines - 1]));
    }
}

} // namespace
} // namespace rdmascope
