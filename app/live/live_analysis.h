#pragma once

#include "importers/tracefs/stream_frames.h"
#include "importers/tracefs/stream_messages.h"
#include "views/capture/capture_service.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace rdmascope {

/// Runs the streams of a capture through the importer and the trackers, on a thread of its own, so that a slow
/// analysis never makes the kernel lose events. If it falls too far behind, the views get a gap; the file does not.
class LiveAnalysis {
public:
    /// The views start afresh after `mostEvents`, which bounds memory however long the capture runs.
    LiveAnalysis(std::vector<std::string> sourceNames, std::int64_t mostEvents);

    /// From the session's thread. A source's first frame is its description.
    void add(std::size_t source, FrameKind kind, std::string_view payload);
    LiveSnapshot takeSnapshot();
    /// Why the views stopped following; empty if they did not.
    std::string failure() const;

    struct Arrival {
        std::size_t source = 0;
        FrameKind kind{};
        std::string payload;
        bool followsSkip = false;
    };

private:
    void run(const std::stop_token& stop);
    std::optional<Arrival> awaitArrival(const std::stop_token& stop, std::chrono::steady_clock::time_point until);

    std::vector<std::string> sourceNames_;
    std::int64_t mostEvents_;
    mutable std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<Arrival> queue_;
    std::size_t queuedBytes_ = 0;
    bool skipping_ = false;
    std::vector<bool> skipped_;
    LiveSnapshot snapshot_;
    std::string failure_;
    std::jthread thread_;
};

} // namespace rdmascope
