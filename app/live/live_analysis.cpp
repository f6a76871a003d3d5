#include "app/live/live_analysis.h"

#include "importers/tracefs/stream_importer.h"
#include "model/analysis/analysis.h"
#include "model/analysis/previewer.h"

namespace rdmascope {
namespace {

constexpr auto snapshotInterval = 250ms;
constexpr std::size_t mostQueuedBytes = 64 << 20;

/// The importers of all hosts, and the analysis that they feed.
class LiveCase {
public:
    explicit LiveCase(const std::vector<std::string>& names) {
        for (const std::string& name : names)
            sources_.emplace_back(name, *this, sources_.size());
        startAfresh();
    }

    std::int64_t events() const { return events_; }
    bool changed() const { return changed_; }

    void add(const LiveAnalysis::Arrival& arrival) {
        LiveSource& source = sources_[arrival.source];
        if (!source.importer) {
            source.importer.emplace(decodeDescription(arrival.payload).value(), source.builder, source.name);
            changed_ = true;
            return;
        }
        if (arrival.followsSkip)
            source.importer->noteDamage();
        source.importer->add({arrival.kind, arrival.payload});
    }

    void flush() {
        for (LiveSource& source : sources_)
            source.builder.flush();
    }

    LiveSnapshot snapshot() {
        changed_ = false;
        std::erase_if(handedOut_, [](const CasePointer& trace) { return trace.use_count() == 1; });
        return {handedOut_.emplace_back(previewer_->complete(analysis_->snapshot())), generation_};
    }

    /// The importers carry on, so every CPU's events begin at one moment, as in any trace started midstream.
    void startAfresh() {
        previewer_.emplace();
        analysis_.emplace();
        events_ = 0;
        ++generation_;
        for (LiveSource& source : sources_) {
            source.key = analysis_->addSource(source.name);
            analysis_->add(source.key, source.introductions);
        }
    }

private:
    struct LiveSource {
        LiveSource(std::string path, LiveCase& owner, std::size_t index)
            : name(std::move(path)),
              builder([&owner, index](EventBatch&& batch, double) { owner.analyse(index, std::move(batch)); }) {}

        std::string name;
        Key<Source> key;
        EventBatch introductions; ///< The types, task names and description so far, without any event.
        BatchBuilder builder;
        std::optional<StreamImporter> importer;
    };

    void analyse(std::size_t index, EventBatch batch) {
        LiveSource& source = sources_[index];
        std::ranges::copy(batch.newTypes, std::back_inserter(source.introductions.newTypes));
        std::ranges::copy(batch.newComms, std::back_inserter(source.introductions.newComms));
        if (batch.info)
            source.introductions.info = batch.info;
        events_ += std::ssize(batch.events);
        changed_ |= !batch.events.empty();
        analysis_->add(source.key, std::move(batch));
    }

    std::deque<LiveSource> sources_;
    std::optional<Analysis> analysis_;
    std::optional<Previewer> previewer_;
    /// Kept until the window has let go, because freeing a large case would stall its thread.
    std::vector<CasePointer> handedOut_;
    std::int64_t events_ = 0;
    int generation_ = 0;
    bool changed_ = false;
};

} // namespace

LiveAnalysis::LiveAnalysis(std::vector<std::string> sourceNames, std::int64_t mostEvents)
    : sourceNames_(std::move(sourceNames)), mostEvents_(mostEvents), skipped_(sourceNames_.size()),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void LiveAnalysis::add(std::size_t source, FrameKind kind, std::string_view payload) {
    const std::scoped_lock lock(mutex_);
    if (!failure_.empty())
        return;
    // One long gap, until the analysis has caught up, tells more than many short ones.
    skipping_ = queuedBytes_ > (skipping_ ? mostQueuedBytes / 8 : mostQueuedBytes);
    if (skipping_ && kind == FrameKind::Page) {
        skipped_[source] = true;
        return;
    }
    queue_.push_back({source, kind, std::string(payload), skipped_[source]});
    skipped_[source] = false;
    queuedBytes_ += payload.size();
    if (kind != FrameKind::Page)
        arrived_.notify_one();
}

LiveSnapshot LiveAnalysis::takeSnapshot() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(snapshot_, {});
}

std::string LiveAnalysis::failure() const {
    const std::scoped_lock lock(mutex_);
    return failure_;
}

std::optional<LiveAnalysis::Arrival> LiveAnalysis::awaitArrival(const std::stop_token& stop,
                                                                std::chrono::steady_clock::time_point until) {
    std::unique_lock lock(mutex_);
    if (!arrived_.wait_until(lock, stop, until, [this] { return !queue_.empty(); }))
        return std::nullopt;
    Arrival arrival = std::move(queue_.front());
    queue_.pop_front();
    queuedBytes_ -= arrival.payload.size();
    return arrival;
}

void LiveAnalysis::run(const std::stop_token& stop) try {
    LiveCase live(sourceNames_);
    for (auto due = std::chrono::steady_clock::now() + snapshotInterval; !stop.stop_requested();) {
        if (const std::optional<Arrival> arrival = awaitArrival(stop, due))
            live.add(*arrival);
        if (std::chrono::steady_clock::now() < due)
            continue;
        live.flush();
        if (live.changed()) {
            LiveSnapshot snapshot = live.snapshot();
            const std::scoped_lock lock(mutex_);
            std::swap(snapshot_, snapshot);
        }
        if (live.events() > mostEvents_)
            live.startAfresh();
        due = std::chrono::steady_clock::now() + snapshotInterval;
    }
} catch (const std::exception& error) {
    const std::scoped_lock lock(mutex_);
    failure_ = error.what();
    queue_.clear();
}

} // namespace rdmascope
