#include "model/reports/compose_report.h"

#include "model/events/format.h"
#include "model/notes/anchor.h"
#include "model/query/source_name.h"
#include "model/reports/anonymizer.h"
#include "model/reports/sections.h"
#include "model/summary/summary_tables.h"

#include <algorithm>

namespace rdmascope {
namespace {

void addScope(ReportDraft& draft) {
    constexpr std::int64_t mostNamed = 4;
    const Case& trace = draft.trace;
    std::string files;
    for (std::int64_t source = 1; source <= std::min(trace.count<Source>(), mostNamed); ++source)
        files += (source > 1 ? ", " : "") + std::string(fileName(trace, Key<Source>(source)));
    if (trace.count<Source>() > mostNamed)
        files += " and " + formatCount(trace.count<Source>() - mostNamed) + " more";
    const bool isTimed =
        std::ranges::all_of(trace.sources(), [&](const Source& each) { return draft.hasTraceTimes(each); });
    const std::string whole = isTimed ? rangeInWords(trace.extent()) : "";
    std::string text = "Made by rdmascope from " + files + (whole.empty() ? "" : ", " + whole) + '.';
    if (draft.options.range.bounded())
        text += " It covers what overlaps the range " + rangeInWords(draft.options.range) +
                "; the verdict and the checks cover the whole case.";
    if (!trace.isComplete())
        text += " The trace had not been read to its end.";
    if (draft.options.anonymize)
        text += " Host names, addresses, task names, paths and pointers have been replaced.";
    draft.remark(text);
}

} // namespace

Report composeReport(const Case& trace, const ReportOptions& options) {
    const auto anonymizer = options.anonymize ? std::make_shared<Anonymizer>(trace, options.stop) : nullptr;
    const auto replaceLabel = [anonymizer](std::string_view label) {
        return anonymizer ? anonymizer->replaced(label, Voice::Ours) : std::string(label);
    };
    ReportDraft draft{trace, options, rankedFigures(trace, {options.range, options.stop}), replaceLabel};
    for (const auto add : {addScope, addVerdictSection, addFindingsSection, addNotesSection, addTimelineSection,
                           addChecksSection, addLatencySection, addCqSection, addRpcSection, addMemorySection,
                           addConnectionSection, addHfi1Section, addRecordingSection}) {
        throwIfStopped(options.stop);
        add(draft);
    }

    Report report{"RDMA trace report", std::move(draft.parts)};
    forEachText(report, [](std::string& text, Voice) { text = printable(text); });
    if (anonymizer) {
        forEachText(report, [&](std::string& text, Voice) { anonymizer->learnFrom(text); });
        forEachText(report, [&](std::string& text, Voice voice) { text = anonymizer->replaced(text, voice); });
    }
    // Only now, since half a name would not be recognised.
    forEachText(report, [](std::string& text, Voice) {
        std::size_t longest = 4000;
        while (longest < text.size() && (text[longest] & 0xc0) == 0x80)
            --longest;
        if (longest < text.size())
            text = text.substr(0, longest) + " [cut]";
    });
    return report;
}

} // namespace rdmascope
