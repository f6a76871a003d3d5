#include "importers/tracedat/file_pages.h"

#include "importers/limits.h"

#include <array>
#include <utility>

namespace rdmascope {
namespace {

constexpr std::size_t chunkCountBytes = 4;
constexpr std::size_t chunkSizesBytes = 8;
constexpr std::size_t chunkProbeBytes = chunkSizesBytes + Decompressor::signatureSize;

} // namespace

FilePages::FilePages(Container& container, const TraceBuffer& buffer, const CpuExtent& extent, PageTotals& totals,
                     WarningList& warnings)
    : container_(container), totals_(totals), warnings_(warnings), cpu_(extent.cpu), pageSize_(buffer.pageSize),
      compressed_(buffer.compressed), cutShort_(extent.cutShort), offset_(extent.offset),
      end_(extent.offset + extent.size) {
    // The chunks' own sizes are followed and not their count, which some writers leave out of the CPU's size.
    if (compressed_ && extent.size > 0) {
        offset_ += chunkCountBytes;
        end_ += chunkCountBytes;
    }
}

PageSource::Page FilePages::nextPage() {
    refill();
    if (unread_.empty()) {
        totals_.bytesHeld -= std::exchange(block_, {}).size();
        const bool lostItsEnd = cutShort_ || skippedDamage_;
        cutShort_ = skippedDamage_ = false;
        return {.followsDamage = lostItsEnd};
    }
    while (nextIsOutOfTime()) {
        warnings_.add(
            fmt::format("A page of CPU {} near byte {} has a damaged time; its events are lost.", cpu_, placeOfNext()));
        skippedDamage_ = true;
        unread_.remove_prefix(pageSize_);
    }
    const Page page{unread_.substr(0, pageSize_), placeOfNext(), std::exchange(skippedDamage_, false)};
    unread_.remove_prefix(pageSize_);
    return page;
}

void FilePages::refill() {
    while (unread_.empty() && offset_ < end_) {
        blockPlace_ = offset_;
        if (compressed_)
            readChunk();
        else
            readPlainBlock();
        totals_.bytesRead += offset_ - blockPlace_;
        if (totals_.blockRead)
            totals_.blockRead();
    }
}

/// Whether the page's time is not between those of two neighbours that agree. One far in the future
/// would hold all of its CPU's later events back until the other CPUs had ended.
bool FilePages::nextIsOutOfTime() {
    const auto timeAt = [this](std::size_t offset) {
        return offset < unread_.size()
                   ? loadInteger<std::uint64_t>(unread_.data() + offset, container_.layout.bigEndian)
                   : 0;
    };
    const std::uint64_t time = timeAt(0);
    const std::uint64_t after = timeAt(pageSize_);
    // An unused page has no time.
    if (time != 0 && after > lastPageTime_ && (time < lastPageTime_ || time > after))
        return true;
    lastPageTime_ = time == 0 ? lastPageTime_ : time;
    return false;
}

std::uint64_t FilePages::placeOfNext() const {
    return blockPlace_ + (compressed_ ? 0 : static_cast<std::uint64_t>(unread_.data() - block_.data()));
}

void FilePages::readPlainBlock() {
    constexpr std::size_t blockBytes = 64 << 10;
    const std::span<char> room = roomFor(std::min<std::uint64_t>(std::max(blockBytes, pageSize_), end_ - offset_));
    const std::size_t got = container_.file.read(offset_, room);
    unread_ = {room.data(), got / pageSize_ * pageSize_};
    if (unread_.size() < room.size() && !std::exchange(cutShort_, true))
        warnings_.add(
            fmt::format("The data of CPU {} breaks off at byte {}; the rest of it is lost.", cpu_, offset_ + got));
    offset_ = unread_.size() < room.size() ? end_ : offset_ + got;
}

void FilePages::readChunk() {
    if (end_ - offset_ <= chunkCountBytes) {
        offset_ = end_;
        return;
    }
    std::array<char, chunkProbeBytes> probe{};
    const std::size_t got = container_.file.read(offset_, probe);
    if (const std::optional<Chunk> chunk = chunkAt(offset_, {probe.data(), got})) {
        const std::span<char> room = roomFor(chunk->size);
        if (container_.decompressor->unpack(offset_ + chunkSizesBytes, chunk->packedSize, room)) {
            unread_ = {room.data(), room.size()};
            offset_ += chunkSizesBytes + chunk->packedSize;
            return;
        }
    }
    const std::uint64_t next = findChunkAfter(offset_);
    // The cut that broke a CPU's last chunk has a warning of its own.
    if (!skippedDamage_ && !(cutShort_ && next == end_))
        warnings_.add(
            fmt::format("The compressed data of CPU {} is damaged from byte {} to {}; its events there are lost.", cpu_,
                        offset_, next));
    skippedDamage_ = true;
    offset_ = next;
}

std::optional<FilePages::Chunk> FilePages::chunkAt(std::uint64_t offset, std::string_view bytes) const {
    if (bytes.size() < chunkProbeBytes || !container_.decompressor->startsBlock(bytes.substr(chunkSizesBytes)))
        return {};
    const bool bigEndian = container_.layout.bigEndian;
    const Chunk chunk{loadInteger<std::uint32_t>(bytes.data(), bigEndian),
                      loadInteger<std::uint32_t>(bytes.data() + 4, bigEndian)};
    const bool isPossible = chunk.size > 0 && chunk.size % pageSize_ == 0 && chunk.size <= limits::sectionBytes.most &&
                            chunk.packedSize <= 2 * chunk.size && offset + chunkSizesBytes + chunk.packedSize <= end_;
    return isPossible ? std::optional(chunk) : std::nullopt;
}

/// A damaged chunk's size cannot be trusted, so the next is found by its looks.
std::uint64_t FilePages::findChunkAfter(std::uint64_t offset) const {
    std::array<char, 4096> window{};
    for (++offset; offset + chunkProbeBytes <= end_;) {
        std::string_view bytes(window.data(), container_.file.read(offset, window));
        if (bytes.size() < chunkProbeBytes)
            break;
        for (; bytes.size() >= chunkProbeBytes; bytes.remove_prefix(1), ++offset)
            if (chunkAt(offset, bytes))
                return offset;
    }
    return end_;
}

std::span<char> FilePages::roomFor(std::size_t size) {
    if (size > block_.size()) {
        totals_.bytesHeld += size - block_.size();
        limits::bufferedBytes.enforce(container_.file.name(), totals_.bytesHeld);
        block_ = std::vector<char>(size);
    }
    return {block_.data(), size};
}

} // namespace rdmascope
