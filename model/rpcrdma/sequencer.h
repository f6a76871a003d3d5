#pragma once

#include "model/rpcrdma/step.h"

#include <algorithm>
#include <deque>
#include <map>

namespace rdmascope {

/// Events with one timestamp on different CPUs have no order, and a stalled clock makes long runs of them.
/// A step that is not yet legal waits, with the rest of its CPU, until the others of that moment have been applied.
/// `Machine` has `bool isLegal(const Step&)` and `void apply(const Step&)`.
template <class Machine> class Sequencer {
public:
    explicit Sequencer(Machine& machine) : machine_(machine) {}

    void offer(const Step& step) {
        if (waiting_.empty() && machine_.isLegal(step)) {
            machine_.apply(step);
            return;
        }
        release(step.time);
        waiting_[step.cpu].push_back(step);
        ++held_;
        applyLegal();
    }

    /// Applies whatever has waited too long by now; everything, if the time is unknown.
    void release(Time now = {}) {
        constexpr auto patience = 5us;
        constexpr std::size_t mostHeld = 1024;
        while (!waiting_.empty()) {
            const auto oldest =
                std::ranges::min_element(waiting_, {}, [](const auto& cpu) { return cpu.second.front().event; });
            if (now && now <= oldest->second.front().time + patience && held_ < mostHeld)
                return;
            applyFront(oldest->second);
            applyLegal();
        }
    }

private:
    void applyFront(std::deque<Step>& steps) {
        machine_.apply(steps.front());
        steps.pop_front();
        --held_;
    }

    void applyLegal() {
        for (bool moved = true; moved;) {
            moved = false;
            for (auto& [cpu, steps] : waiting_)
                for (; !steps.empty() && machine_.isLegal(steps.front()); moved = true)
                    applyFront(steps);
        }
        std::erase_if(waiting_, [](const auto& cpu) { return cpu.second.empty(); });
    }

    Machine& machine_;
    std::map<std::int32_t, std::deque<Step>> waiting_;
    std::size_t held_ = 0;
};

} // namespace rdmascope
