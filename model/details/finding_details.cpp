#include "model/details/describers.h"
#include "model/details/finding_links.h"
#include "model/details/words.h"
#include "model/events/format.h"
#include "model/logs/rows.h"

#include <fmt/format.h>

namespace rdmascope {

void describeFinding(Sheet& sheet, Key<Finding> key) {
    const Case& trace = sheet.trace();
    const Finding finding = trace.row(key);
    sheet.details().tone = toneOf(finding.severity);
    sheet.say(printable(trace.text(finding.explanation)));
    sheet.fact("Rule", fmt::format("{} ({})", trace.text(finding.rule), label(finding.severity)));
    for (const StoryLine& line : storyOf(trace, key)) {
        const std::string when = line.when(trace);
        sheet.fact(when.empty() ? capitalized(label(line.part)) : when, printable(trace.text(line.text)));
    }
    sheet.advise(printable(trace.text(finding.advice)));
    for (RelatedObject& way : waysInto(trace, key))
        sheet.offer(std::move(way.label), std::move(way.link));
    sheet.line("First evidence", finding.event);
}

void relateFindings(Sheet& sheet, ObjectRef object) {
    constexpr std::size_t mostListed = 5;
    const Case& trace = sheet.trace();
    std::vector<Key<Finding>> findings = findingsAbout(trace, object);
    if (const auto event = object.as<EventRow>(); event && findings.empty()) {
        for (const Key<StatusRow> status : trace.find(&StatusRow::event, event))
            std::ranges::copy(findingsAbout(trace, status), std::back_inserter(findings));
        for (const Key<LogIncident> incident : trace.find(&LogIncident::event, event))
            std::ranges::copy(findingsAbout(trace, incident), std::back_inserter(findings));
    }
    findings.erase(std::unique(findings.begin(), findings.end()), findings.end());
    findings.resize(std::min(findings.size(), mostListed));
    for (const Key<Finding> key : findings)
        sheet.offer("Finding: " + printable(trace.text(trace.get(key, &Finding::title))), {key, "overview"});
}

} // namespace rdmascope
