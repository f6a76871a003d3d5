#pragma once

#include "importers/tracefs/tracer.h"

namespace rdmascope {

/// Stands in for a kernel by giving out the pages of a trace.dat as their time comes.
class ReplayTracer final : public Tracer {
public:
    struct Pace {
        double eventsPerSecond = 1e9;
        bool endless = false; ///< Otherwise it plays once, and stopping gives all that is left.
    };

    ReplayTracer(const std::string& path, Pace pace);

    std::vector<TargetProblem> check(const CaptureRequest&) override { return {}; }
    CaptureDescription start(const CaptureRequest& request) override;
    void stop() override;
    std::vector<int> wakeUpDescriptors() override { return {}; }
    Time now() override;
    bool readPage(std::uint32_t cpu, std::span<char> page) override;
    std::int64_t lostEvents(std::uint32_t cpu) override { return cpus_[cpu].lost; }
    std::string taskNames(const std::vector<std::int32_t>&) override { return taskNames_; }
    std::vector<std::string> newLogLines() override;

private:
    struct Cpu {
        std::vector<std::string> pages;
        std::size_t given = 0;
        std::int64_t lost = 0;
    };

    void shift(std::string& page, Duration by) const;

    Pace pace_;
    CaptureDescription description_;
    std::string taskNames_;
    std::vector<Cpu> cpus_;
    TimeRange span_;
    std::int64_t events_ = 0;
    std::vector<std::string> log_;
    std::chrono::steady_clock::time_point startedAt_;
    Time stoppedAt_;
};

} // namespace rdmascope
