#pragma once

#include "model/store/case.h"

#include <future>

namespace rdmascope {

/// Turns the snapshots of a running import or capture into cases to show. Passes take longer as the trace grows, so
/// once they are slow they run in the background, and a snapshot is shown with the results of the last run.
class Previewer {
public:
    ~Previewer() { stop_.request_stop(); }

    /// Takes a snapshot of the analysis. Its rows are always in the result; figures and findings may be older.
    CasePointer complete(Case snapshot);

private:
    using Clock = std::chrono::steady_clock;
    struct Run {
        Case trace;
        Clock::time_point end;
        Clock::duration took{};
    };

    std::stop_source stop_;
    std::optional<Run> last_;
    std::future<Run> running_;
};

} // namespace rdmascope
