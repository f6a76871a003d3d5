#include "importers/tracedat/salvage.h"

#include "importers/limits.h"

#include <algorithm>

namespace rdmascope {
namespace {

std::uint64_t nextPageBoundary(std::uint64_t offset, std::uint64_t pageSize) {
    return (offset + pageSize - 1) / pageSize * pageSize;
}

/// Each CPU starts on a page boundary with its number of chunks, and each chunk with its packed and unpacked size.
std::vector<CpuExtent> findChunkRuns(std::uint64_t start, std::uint64_t end, const Container& container) {
    constexpr std::uint64_t countSize = 4;
    constexpr std::uint64_t chunkHeaderSize = 8;
    std::vector<CpuExtent> runs;
    std::uint64_t offset = nextPageBoundary(start, container.pageSize);
    while (offset + countSize < end && runs.size() <= limits::cpus.most) {
        const std::uint64_t runStart = offset;
        auto chunks = container.readerAt(offset).number<std::uint32_t>();
        for (offset += countSize; chunks > 0 && offset + chunkHeaderSize <= end; --chunks) {
            const auto packedSize = container.readerAt(offset).number<std::uint32_t>();
            offset = packedSize == 0 ? end + 1 : offset + chunkHeaderSize + packedSize;
        }
        // The count is written last, so a killed recorder leaves chunks behind a count of zero.
        const bool cutShort = chunks > 0 || offset > end || offset == runStart + countSize;
        offset = cutShort ? end : offset;
        runs.push_back({0, runStart, offset - runStart, cutShort});
        offset = nextPageBoundary(offset, container.pageSize);
    }
    return runs;
}

/// Nothing parts one CPU's plain pages from the next's, except that time starts again.
std::vector<CpuExtent> findPageRuns(std::uint64_t start, std::uint64_t end, bool isCut, const Container& container) {
    const std::uint64_t pageSize = container.pageSize;
    std::vector<CpuExtent> runs;
    RingPage page(container.layout);
    std::uint64_t lastTime = 0;
    ByteReader reader = container.readerAt(nextPageBoundary(start, pageSize));
    while (reader.position() + pageSize <= end && runs.size() <= limits::cpus.most) {
        const std::uint64_t offset = reader.position();
        page.load(reader.take(pageSize));
        if (runs.empty() || page.timestamp() < lastTime)
            runs.push_back({0, offset});
        runs.back().size += pageSize;
        do
            lastTime = page.timestamp();
        while (page.next());
    }
    if (isCut && !runs.empty())
        runs.back().cutShort = true;
    return runs;
}

/// The CPUs whose data was written, in order. An idle CPU takes no room in the file.
std::vector<std::int32_t> busyCpus(const InstanceStatistics& statistics, const Container& container) {
    std::vector<std::int32_t> cpus;
    for (const auto& [cpu, counters] : statistics.cpus)
        if (counters.hasEvents)
            cpus.push_back(cpu);
    if (statistics.cpus.empty())
        for (std::uint32_t cpu = 0; cpu < std::min<std::uint64_t>(container.cpuCount, limits::cpus.most); ++cpu)
            cpus.push_back(static_cast<std::int32_t>(cpu));
    return cpus;
}

} // namespace

void salvageBuffer(std::size_t ordinal, std::uint64_t start, std::uint64_t size, bool compressed,
                   Container& container) {
    const bool isCut = size > container.file.size() - start;
    const std::uint64_t end = isCut ? container.file.size() : start + size;
    const InstanceStatistics statistics =
        ordinal < container.statistics.size() ? container.statistics[ordinal] : InstanceStatistics();
    TraceBuffer buffer{statistics.instance,
                       {},
                       container.pageSize,
                       compressed,
                       compressed ? findChunkRuns(start, end, container) : findPageRuns(start, end, isCut, container)};

    const std::vector<std::int32_t> cpus = busyCpus(statistics, container);
    const std::size_t found = buffer.cpus.size();
    for (std::size_t index = 0; index < found; ++index)
        buffer.cpus[index].cpu = found <= cpus.size() ? cpus[index] : static_cast<std::int32_t>(index);
    if (isCut) {
        for (std::size_t index = found; index < cpus.size(); ++index)
            buffer.cpus.push_back({.cpu = cpus[index], .cutShort = true});
        if (cpus.empty() && statistics.cpus.empty())
            buffer.cpus.push_back({.cpu = unknownId, .cutShort = true});
    }
    if (found > 0)
        container.warnings.add(fmt::format(
            "The data from byte {} was read without it, numbering the CPUs by their order; {}.", start,
            isCut ? fmt::format("it breaks off in CPU {}, and any later CPUs are lost", buffer.cpus[found - 1].cpu)
                  : "all of it is there"));
    container.addBuffer(std::move(buffer));
}

void markLostInstances(std::size_t sectionsFound, Container& container) {
    for (std::size_t ordinal = sectionsFound; ordinal < container.statistics.size(); ++ordinal) {
        TraceBuffer buffer{container.statistics[ordinal].instance, {}, container.pageSize};
        for (const std::int32_t cpu : busyCpus(container.statistics[ordinal], container))
            buffer.cpus.push_back({.cpu = cpu, .cutShort = true});
        container.addBuffer(std::move(buffer));
    }
}

} // namespace rdmascope
