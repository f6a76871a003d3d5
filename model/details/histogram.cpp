#include "model/details/histogram.h"

#include <fmt/format.h>

namespace rdmascope {
namespace {

/// The preferred numbers of ISO 3, so that the chips that a bar makes are easy to read.
std::vector<Duration> barEdges(Duration least, Duration most) {
    static constexpr std::int64_t hundredths[] = {100, 125, 160, 200, 250, 320, 400, 500, 630, 800};
    const double ratio = static_cast<double>(most.count()) / static_cast<double>(std::max(least, 100ns).count());
    const std::size_t stride = ratio > 1e6 ? 5 : ratio > 1e3 ? 2 : 1;
    std::vector<Duration> edges{std::min(least, 0ns)};
    for (std::int64_t scale = 1; scale <= std::numeric_limits<std::int64_t>::max() / 1000; scale *= 10) {
        for (std::size_t step = 0; step < std::size(hundredths); step += stride) {
            const Duration edge(hundredths[step] * scale);
            if (edge <= least)
                edges.clear();
            edges.push_back(edge);
            if (edge > most)
                return edges;
        }
    }
    edges.push_back(Duration::max());
    return edges;
}

} // namespace

std::string durationForFilter(Duration duration) {
    const auto nanoseconds = static_cast<double>(duration.count());
    if (duration >= 999s)
        return fmt::format("{:.0f}s", nanoseconds / 1e9);
    for (const auto& [size, unit] : {std::pair{1e9, "s"}, {1e6, "ms"}, {1e3, "us"}})
        if (nanoseconds >= size * 0.9995)
            return fmt::format("{:.3g}{}", nanoseconds / size, unit);
    return fmt::format("{}ns", std::max(duration, 0ns).count());
}

LatencyHistogram emptyHistogram(std::string title, const Percentiles& figures, const Link& rows) {
    LatencyHistogram histogram;
    histogram.title = std::move(title);
    if (figures.measured == 0)
        return histogram;
    histogram.count = figures.measured;
    histogram.min = Duration(*figures.min);
    histogram.median = Duration(*figures.median);
    histogram.p90 = Duration(*figures.p90);
    histogram.p99 = Duration(*figures.p99);
    histogram.max = Duration(*figures.max);
    const std::vector<Duration> edges = barEdges(histogram.min, histogram.max);
    for (std::size_t edge = 1; edge < edges.size(); ++edge) {
        Link link = rows;
        link.filter += fmt::format(" >={} <{}", durationForFilter(edges[edge - 1]), durationForFilter(edges[edge]));
        histogram.bars.push_back({edges[edge - 1], edges[edge], 0, std::move(link)});
    }
    return histogram;
}

void addToHistogram(LatencyHistogram& histogram, Duration value) {
    const auto bar = std::ranges::upper_bound(histogram.bars, value, {}, &LatencyHistogram::Bar::to);
    if (bar != histogram.bars.end())
        ++bar->count;
}

} // namespace rdmascope
