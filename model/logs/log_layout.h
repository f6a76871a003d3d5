#pragma once

#include "model/logs/log_patterns.h"
#include "model/logs/log_reading.h"

#include <memory>

namespace re2 {
class RE2;
}

namespace rdmascope {

struct Placeholder;

/// A LogPattern, compiled.
class LogLayout {
public:
    /// Throws std::invalid_argument if the layout is malformed.
    explicit LogLayout(const LogPattern& pattern);
    ~LogLayout();

    /// Nothing if the line does not match, or has words where a status should be that name none.
    std::optional<LogReading> read(std::string_view line) const;

private:
    struct Slot {
        const Placeholder* placeholder = nullptr;
        std::string_view impliedCode;
    };

    std::string expanded(std::string_view layout);

    const LogPattern& pattern_;
    std::vector<Slot> slots_;
    std::unique_ptr<re2::RE2> expression_;
};

} // namespace rdmascope
