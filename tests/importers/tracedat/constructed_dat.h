#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rdmascope {

/// Writes trace.dat files that no machine at hand could record, following trace-cmd.dat.v6(5) and .v7(5).
/// They have one event, `test:tick`, with the fields `value` and `word`.
struct ConstructedDat {
    struct Tick {
        std::uint64_t time = 0;
        std::int32_t value = 0;
        std::string word = "word";
        bool afterDiscardedEvent = false;
        bool hasAbsoluteTime = false;
    };
    struct Page {
        std::vector<Tick> ticks;
        bool followsLoss = false;
        std::uint64_t lostCount = 0; ///< Zero if it is not stored.
    };
    struct Option {
        std::uint16_t id = 0;
        std::string data;
    };

    int version = 6;
    std::string compression = "none";
    bool bigEndian = false;
    int longSize = 8;
    std::uint32_t pageSize = 4096;
    std::string clock = "local";
    std::vector<Option> options;
    std::vector<std::vector<Page>> cpus;

    std::string bytes() const;
    /// A number in the file's byte order.
    std::string number(std::uint64_t value, int size) const;

    static constexpr std::int32_t pid = 4242;
    static constexpr std::size_t pagesInChunk = 2;
};

} // namespace rdmascope
