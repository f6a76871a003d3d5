#pragma once

#include "importers/tracefs/stream_messages.h"

namespace rdmascope {

/// Finds the events that stop a flight recorder: bad completions, fatal QP events and failed connects.
/// Flushes and disconnects are not among them, since every unmount causes those.
class FaultDetector {
public:
    explicit FaultDetector(const CaptureDescription& description);

    struct Fault {
        Time time;
        std::string what; ///< Such as "a completion with an error (xprtrdma_wc_send, status 12)".
    };

    void scan(std::string_view page);
    std::int64_t count() const { return count_; }
    const std::optional<Fault>& first() const { return first_; }

    struct Rule;

private:
    struct Test {
        const Rule* rule = nullptr;
        std::string event;
        std::size_t offset = 0;
        std::size_t size = 0;
        std::size_t detailOffset = 0; ///< Of the rule's second field, a 32-bit integer; 0 if there is none.
    };

    void examine(const Test& test, Time time, std::string_view record);

    PageShape shape_;
    std::vector<Test> tests_; ///< By event id.
    std::int64_t count_ = 0;
    std::optional<Fault> first_;
};

} // namespace rdmascope
