#include "model/timeline/load_meter.h"

#include <algorithm>

namespace rdmascope {
namespace {

/// Server threads take calls slightly out of the order in which they arrived.
constexpr std::size_t reorderDistance = 64;
constexpr int widestShift = 62;

} // namespace

void LoadMeter::add(const Span& span) {
    const bool endsInside = !span.has(Span::GoesOn) && window_.contains(span.end);
    const End end{endsInside ? span.end : Time(), span.look};
    if (span.start < window_.start || span.has(Span::OpenAtStart)) {
        ++load_.initial;
        if (end.time)
            ends_.push(end);
        return;
    }
    waiting_.push_back({span.start, end});
    if (waiting_.size() >= 2 * reorderDistance)
        release(reorderDistance);
}

void LoadMeter::addPoll(Time time, std::int64_t completions, std::int64_t delay) {
    Bucket& bucket = bucketAt(time);
    ++bucket.starts;
    bucket.ends += completions;
    bucket.peak = std::max(bucket.peak, delay);
}

void LoadMeter::release(std::size_t count) {
    if (!std::ranges::is_sorted(waiting_, {}, &Waiting::start))
        std::ranges::stable_sort(waiting_, {}, &Waiting::start);
    for (const Waiting& span : std::span(waiting_).first(count)) {
        endUpTo(span.start);
        Bucket& bucket = bucketAt(span.start);
        ++bucket.starts;
        bucket.after = ++depth_;
        bucket.peak = std::max(bucket.peak, depth_);
        if (span.end.time)
            ends_.push(span.end);
    }
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(count));
}

void LoadMeter::endUpTo(Time time) {
    for (; !ends_.empty() && ends_.top().time <= time; ends_.pop()) {
        const End& end = ends_.top();
        Bucket& bucket = bucketAt(end.time);
        ++bucket.ends;
        bucket.failed += end.look == SpanLook::Failed ? 1 : 0;
        bucket.flushed += end.look == SpanLook::Flushed ? 1 : 0;
        bucket.after = --depth_;
    }
}

Bucket& LoadMeter::bucketAt(Time time) {
    std::vector<Bucket>& buckets = load_.buckets;
    if (!buckets.empty())
        time = std::max(time, buckets.back().last);
    if (busy_.empty() || time - busy_.back().end > shortestSilence) {
        if (busy_.size() >= mostBuckets_)
            forgetShortSilences();
        busy_.push_back({time, time});
    }
    busy_.back().end = time;

    const auto fitsLast = [&] { return !buckets.empty() && buckets.back().last.ns() >> shift_ == time.ns() >> shift_; };
    if (!fitsLast()) {
        while (buckets.size() >= mostBuckets_ && shift_ < widestShift)
            coarsen();
        if (!fitsLast())
            buckets.push_back({.first = time, .peak = depth_, .after = depth_});
    }
    buckets.back().last = time;
    return buckets.back();
}

void LoadMeter::coarsen() {
    ++shift_;
    std::vector<Bucket>& buckets = load_.buckets;
    auto kept = buckets.begin();
    for (const Bucket& next : std::span(buckets).subspan(1)) {
        if (next.first.ns() >> shift_ != kept->first.ns() >> shift_) {
            *++kept = next;
            continue;
        }
        kept->last = next.last;
        kept->peak = std::max(kept->peak, next.peak);
        kept->after = next.after;
        kept->starts += next.starts;
        kept->ends += next.ends;
        kept->failed += next.failed;
        kept->flushed += next.flushed;
    }
    buckets.erase(kept + 1, buckets.end());
}

void LoadMeter::forgetShortSilences() {
    std::vector<Duration> lengths;
    for (std::size_t index = 1; index < busy_.size(); ++index)
        lengths.push_back(busy_[index].start - busy_[index - 1].end);
    const auto median = lengths.begin() + std::ssize(lengths) / 2;
    std::ranges::nth_element(lengths, median);
    auto kept = busy_.begin();
    for (const TimeRange next : std::span(busy_).subspan(1)) {
        if (next.start - kept->end > *median)
            *++kept = next;
        else
            kept->end = next.end;
    }
    busy_.erase(kept + 1, busy_.end());
}

Load LoadMeter::finish() {
    release(waiting_.size());
    endUpTo(Time(std::numeric_limits<std::int64_t>::max()));
    for (Bucket& bucket : load_.buckets) {
        bucket.peak += load_.initial;
        bucket.after += load_.initial;
    }
    load_.resolution = Duration((std::int64_t{1} << shift_) - 1);
    return std::move(load_);
}

} // namespace rdmascope
