#pragma once

#include "importers/tracedat/container.h"
#include "importers/tracedat/cpu_merge.h"

namespace rdmascope {

/// What the readers of one file's CPUs keep count of together.
struct PageTotals {
    std::uint64_t bytesRead = 0;
    std::uint64_t bytesHeld = 0;
    std::function<void()> blockRead;
};

/// One CPU's pages in a trace.dat, read a block or a compressed chunk at a time.
class FilePages final : public PageSource {
public:
    FilePages(Container& container, const TraceBuffer& buffer, const CpuExtent& extent, PageTotals& totals,
              WarningList& warnings);

    Page nextPage() override;

private:
    struct Chunk {
        std::uint32_t packedSize = 0;
        std::uint32_t size = 0;
    };

    void refill();
    bool nextIsOutOfTime();
    std::uint64_t placeOfNext() const;
    void readPlainBlock();
    void readChunk();
    std::optional<Chunk> chunkAt(std::uint64_t offset, std::string_view bytes) const;
    std::uint64_t findChunkAfter(std::uint64_t offset) const;
    std::span<char> roomFor(std::size_t size);

    Container& container_;
    PageTotals& totals_;
    WarningList& warnings_;
    std::int32_t cpu_;
    std::size_t pageSize_;
    bool compressed_;
    bool cutShort_;
    bool skippedDamage_ = false;
    std::uint64_t offset_;
    std::uint64_t end_;
    std::uint64_t blockPlace_ = 0;
    std::uint64_t lastPageTime_ = 0;
    std::vector<char> block_;
    std::string_view unread_;
};

} // namespace rdmascope
