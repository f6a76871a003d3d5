#pragma once

#include "model/findings/symptom.h"
#include "model/store/event_reader.h"

#include <array>
#include <unordered_map>

namespace rdmascope {

/// One line can be in several inputs: a log given twice, dmesg and the journal, or a dmesg taken early and again later.
/// It counts only in the longest of them.
class RepeatedLines {
public:
    RepeatedLines(const Case& trace, const std::stop_token& stop);

    bool isRepeat(const Symptom& symptom);

private:
    /// Hashes of the line's text and of what it states when. Either shows two lines to be one.
    std::array<std::size_t, 2> marksOf(const Symptom& symptom);

    const Case& trace_;
    EventReader events_;
    std::unordered_map<std::size_t, Key<Source>> owners_;
};

} // namespace rdmascope
