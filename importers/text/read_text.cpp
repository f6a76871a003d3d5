#include "importers/text/read_text.h"

#include "importers/logs/record_joiner.h"
#include "importers/logs/repeated_quotes.h"
#include "importers/text/text_events.h"
#include "model/events/errors.h"

#include <fmt/format.h>

namespace rdmascope {
namespace {

FileError refusal(const InputFile& file, std::string_view cause) {
    return FileError{fmt::format("{}: {}; rdmascope reads trace.dat files, the text of ftrace, trace-cmd report or "
                                 "perf script, and kernel logs from dmesg, journalctl or syslog.",
                                 file.name(), cause)};
}

class TextImport {
public:
    TextImport(const InputFile& file, BatchBuilder& out, const std::string& part)
        : file_(file), out_(out), reader_(openByteStream(file)), lines_(reader_),
          events_(file, out, part, LogClock::forText(reader_)) {}

    SourceRead run() {
        if (reader_.looksBinary())
            refuse("is binary data of an unknown kind");
        RecordJoiner joiner(reader_, [this](const Record& record) { addRecord(record); });
        while (const RepairedLine* line = lines_.next())
            if (admit(*line))
                joiner.add(*line);
        joiner.close();
        if (!events_.isRecognised())
            refuse(reader_.number() == 0 ? "is empty" : "has no line of a trace or of a kernel log");
        if (const std::string breakage = reader_.stream().breakage(); !breakage.empty())
            events_.warn(fmt::format("{} Nothing after line {} could be read.", breakage, reader_.number()));
        if (overlongLines_ > 0)
            events_.warn(fmt::format("Lines over the limit of 1 MiB were left out: {} of them, the last being line {}.",
                                     overlongLines_, lastOverlong_));
        return events_.finish();
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const {
        if (const std::string breakage = reader_.stream().breakage(); !breakage.empty())
            throw FileError(fmt::format("{}: nothing in it is readable. {}", file_.name(), breakage));
        throw refusal(file_, cause);
    }

    /// Whether a line is whole enough to be parsed.
    bool admit(const RepairedLine& line) {
        constexpr std::int64_t linesPerReport = 4096;
        if (line.number % linesPerReport == 0)
            out_.setProgress(reader_.stream().progress());
        if (!events_.isRecognised() && (preamble_ += line.width + 1) > limits::preambleBytes)
            refuse("has no line of a trace or of a kernel log in its first 16 MiB");
        if (line.number == lastOverlong_)
            return false;
        if (line.isOverlong) {
            if (!events_.isRecognised() && line.number <= 1)
                refuse("has a first line that is over the limit of 1 MiB");
            lastOverlong_ = line.number;
            ++overlongLines_;
        } else if (!reader_.isUnfinished() || line.text.empty()) {
            return true;
        } else if (reader_.stream().breakage().empty()) {
            // A selection often stops short of the line end, but a file that does was cut.
            if (events_.hasHeader() || !file_.isPasted())
                events_.warn(fmt::format("Line {} has no line end, so the text may be cut there.", line.number));
            return true;
        }
        out_.skipLine(line.number, line.text);
        return false;
    }

    void addRecord(const Record& record) {
        if (quotes_.isRepeat(record))
            out_.skipLine(record.line, record.text);
        else
            events_.add(record);
    }

    const InputFile& file_;
    BatchBuilder& out_;
    LineReader reader_;
    RepairedLines lines_;
    RepeatedQuotes quotes_;
    TextEvents events_;
    std::uint64_t preamble_ = 0;
    std::int64_t overlongLines_ = 0;
    std::int64_t lastOverlong_ = 0;
};

} // namespace

SourceRead readText(const InputFile& file, BatchBuilder& out, const std::string& part) {
    return TextImport(file, out, part).run();
}

} // namespace rdmascope
