#pragma once

#include "importers/byte_stream.h"
#include "importers/read_source.h"

#include <fmt/format.h>

namespace rdmascope {

/// All that reading one text gave.
struct TextSample {
    struct Entry {
        Event event;
        EventType type;
        std::string comm;
        std::string payload;
    };

    SourceRead source;
    std::vector<Entry> entries;
    std::vector<LostEvents> gaps;
    std::vector<std::int64_t> skipped;

    explicit TextSample(std::string_view bytes, const std::string& part = {})
        : TextSample(InputFile::fromBytes("test.txt", bytes), part) {}

    explicit TextSample(const InputFile& file, const std::string& part = {}) {
        std::vector<EventType> types;
        std::vector<std::string> comms;
        BatchBuilder builder([&](EventBatch&& batch, double) {
            types.insert(types.end(), batch.newTypes.begin(), batch.newTypes.end());
            comms.insert(comms.end(), batch.newComms.begin(), batch.newComms.end());
            gaps.insert(gaps.end(), batch.gaps.begin(), batch.gaps.end());
            for (const SkippedLine& line : batch.skippedLines)
                skipped.push_back(line.line);
            for (const Event& event : batch.events) {
                const EventType& type = types.at(static_cast<std::size_t>(event.type));
                entries.push_back({event,
                                   {type.system, type.name, type.instance, type.encoding},
                                   comms.at(static_cast<std::size_t>(event.comm)),
                                   std::string(batch.payload(event))});
            }
        });
        source = readSource(file, builder, part);
        builder.flush();
    }

    /// One string for each event.
    std::vector<std::string> each(auto describe) const {
        std::vector<std::string> described;
        described.reserve(entries.size());
        for (const Entry& entry : entries)
            described.push_back(describe(entry));
        return described;
    }
    std::vector<std::string> numberedPayloads() const {
        return each([](const Entry& entry) { return fmt::format("{} {}", *entry.event.line, entry.payload); });
    }
};

/// A file of tests/data, unpacked.
inline std::string testText(const std::string& name) {
    const InputFile file = InputFile::open(RDMASCOPE_TEST_DATA "/" + name);
    const auto stream = openByteStream(file);
    std::string text;
    std::string buffer(1 << 16, '\0');
    while (const std::size_t got = stream->read(buffer))
        text.append(buffer, 0, got);
    return text;
}

} // namespace rdmascope
