#include "model/findings/repeated_lines.h"

#include "model/events/text_clocks.h"

#include <algorithm>
#include <fmt/format.h>

namespace rdmascope {

RepeatedLines::RepeatedLines(const Case& trace, const std::stop_token& stop) : trace_(trace), events_(trace) {
    if (std::ranges::count_if(trace.sources(), [](const Source& source) { return source.logLines > 0; }) < 2)
        return;
    forEachLoggedSymptom(trace, stop, [&](const Symptom& symptom, const std::vector<ObjectRef>&) {
        for (const std::size_t mark : marksOf(symptom))
            if (Key<Source>& owner = owners_[mark];
                trace.source(symptom.at.source).logLines > trace.source(owner).logLines)
                owner = symptom.at.source;
    });
}

bool RepeatedLines::isRepeat(const Symptom& symptom) {
    return !owners_.empty() &&
           std::ranges::any_of(marksOf(symptom), [&](std::size_t mark) { return owners_[mark] != symptom.at.source; });
}

std::array<std::size_t, 2> RepeatedLines::marksOf(const Symptom& symptom) {
    const std::hash<std::string> hash;
    const Source& source = trace_.source(symptom.at.source);
    const std::string_view line = events_.payload(symptom.at.event);
    // Two machines can log the same words in the same second, but hardly in the same microsecond since boot.
    if (!symptom.at.time || !clocks::countsFromBoot(trace_.text(source.clock))) {
        const std::size_t mark = hash(fmt::format("{} {}", *source.host, line));
        return {mark, mark};
    }
    return {hash(std::string(line)),
            hash(fmt::format("{} {} {} {} {}", symptom.at.time.ns(), static_cast<int>(symptom.kind), *symptom.code,
                             *symptom.subject, *symptom.loggingHost))};
}

} // namespace rdmascope
