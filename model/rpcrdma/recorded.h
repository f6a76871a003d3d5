#pragma once

#include "model/rpcrdma/step.h"
#include "model/store/case.h"

namespace rdmascope {

/// What one source can be trusted to show. Ask it before concluding anything from an absence.
class Recorded {
public:
    Recorded(const Case& trace, Key<Source> source);

    /// From when on events of this kind were surely being recorded; unknown if they never were, or were filtered.
    /// Events are switched on one at a time, so unless the recording lists them, that is their first appearance.
    Time since(Action action, std::optional<Side> side = {}, std::optional<WrKind> kind = {}) const;
    bool has(Action action, std::optional<Side> side = {}, std::optional<WrKind> kind = {}) const {
        return static_cast<bool>(since(action, side, kind));
    }
    /// Whether events were lost, on any CPU, between two times on the source's clock. Unknown ends are open.
    bool lostBetween(Time from, Time until) const;
    bool hasGaps() const { return !gaps_.empty(); }

private:
    struct Kind {
        const Step* step;
        Time since;
    };

    std::vector<Kind> kinds_;
    std::vector<TimeRange> gaps_; ///< In order and apart.
};

} // namespace rdmascope
