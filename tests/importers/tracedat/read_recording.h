#pragma once

#include "importers/read_source.h"
#include "model/events/event_printer.h"

#include <cstdio>
#include <deque>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace rdmascope {

/// All that reading one input gave.
struct Recording {
    struct Entry {
        std::int64_t time = 0;
        std::int32_t cpu = 0;
        std::int32_t pid = 0;
        std::string comm;
        std::size_t type = 0;
        std::string payload;
    };

    SourceInfo info;
    std::deque<EventType> types;
    std::vector<Entry> events;
    std::vector<LostEvents> gaps;
    bool describedFirst = false;
};

inline Recording readRecording(const InputFile& file) {
    Recording all;
    std::vector<std::string> comms;
    BatchBuilder builder([&](EventBatch&& batch, double) {
        all.describedFirst |= all.events.empty() && batch.info;
        all.types.insert(all.types.end(), batch.newTypes.begin(), batch.newTypes.end());
        all.gaps.insert(all.gaps.end(), batch.gaps.begin(), batch.gaps.end());
        comms.insert(comms.end(), batch.newComms.begin(), batch.newComms.end());
        for (const Event& event : batch.events)
            all.events.push_back({event.time.ns(), event.cpu, event.pid, comms.at(static_cast<std::size_t>(event.comm)),
                                  static_cast<std::size_t>(event.type), std::string(batch.payload(event))});
    });
    all.info = readSource(file, builder).info;
    builder.flush();
    return all;
}

inline Recording readRecording(std::string_view bytes) {
    return readRecording(InputFile::fromBytes("test.dat", bytes));
}

inline std::string bytesOfFile(const std::string& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

/// A file for trace-cmd to read or write.
class ScratchDat {
public:
    explicit ScratchDat(std::string_view bytes = {}) {
        close(mkstemp(path_.data()));
        std::ofstream(path_, std::ios::binary) << bytes;
    }
    ~ScratchDat() { std::remove(path_.c_str()); }
    ScratchDat(const ScratchDat&) = delete;
    ScratchDat& operator=(const ScratchDat&) = delete;

    const std::string& path() const { return path_; }

private:
    std::string path_ = std::filesystem::temp_directory_path() / "rdmascope-test-XXXXXX";
};

inline std::string traceCmdOutput(const std::string& arguments) {
    const ScratchDat output;
    if (std::system(fmt::format("trace-cmd {} >'{}' 2>/dev/null", arguments, output.path()).c_str()) != 0)
        throw std::runtime_error("trace-cmd failed: " + arguments);
    return bytesOfFile(output.path());
}

inline std::string convertedByTraceCmd(const std::string& path, int version, std::string_view compression) {
    const ScratchDat copy;
    traceCmdOutput(fmt::format("convert -i '{}' -o '{}' --file-version {} --compression {}", path, copy.path(), version,
                               compression));
    return bytesOfFile(copy.path());
}

/// Fails the test unless the file gives the events and the text of `trace-cmd report -N -t`.
void expectSameAsTraceCmd(const std::string& path);

} // namespace rdmascope
