#include "model/details/describers.h"
#include "model/details/names.h"
#include "model/details/words.h"
#include "model/events/format.h"
#include "model/findings/event_loss.h"

#include <fmt/format.h>

namespace rdmascope {
namespace {

void addLosses(Sheet& sheet, Key<Source> key) {
    constexpr std::size_t mostListed = 10;
    for (const Key<Gap> gap : sheet.trace().find(&Gap::source, key)) {
        if (sheet.details().related.size() >= mostListed)
            break;
        const Time end = sheet.trace().get(gap, &Gap::end);
        sheet.relate(gap, end ? "up to " + sheet.shown(end) : "");
    }
    const EventLoss loss = eventLossOf(sheet.trace(), key);
    if (loss.cuts > 0)
        sheet.fact("Excerpt", "lines are left out in " + formatCount(loss.cuts, "place"));
    if (loss.gaps == 0)
        return sheet.fact("Lost events", "none");
    sheet.fact("Lost events", loss.inWords(), {}, Tone::Warning);
    sheet.advise("Record again with a larger buffer or fewer events.");
}

} // namespace

void describeSource(Sheet& sheet, Key<Source> key) {
    const Case& trace = sheet.trace();
    const Source& source = trace.source(key);
    const Number span = elapsed(source.start, source.end);
    sheet.say(formatCount(source.events, source.isLog() ? "log line" : "event") +
              (span ? " over " + formatDuration(span) : "") + '.');
    for (const Key<SourceWarning> warning : trace.find(&SourceWarning::source, key))
        sheet.fact("Warning", printable(trace.text(trace.get(warning, &SourceWarning::text))), {}, Tone::Warning);
    sheet.text("File", source.path);
    sheet.text("Format", source.format);
    sheet.text("Host", source.hostname);
    sheet.text("Kernel", source.kernel);
    sheet.text("Devices", source.devices);
    sheet.time("First event", source.start);
    sheet.time("Last event", source.end);
    if (!source.isLog())
        addLosses(sheet, key);
    if (source.skippedLines > 0)
        sheet.fact("Not understood", formatCount(source.skippedLines, "line"), {}, Tone::Warning);
    sheet.text("Clock", source.clock);
    if (source.countsTicks)
        sheet.say("Its clock counts ticks, so its times and durations are not seconds.");
    if (source.alignment == Alignment::Reference)
        return;
    sheet.fact("Offset", clockInWords(source), {},
               source.alignment == Alignment::Unaligned ? Tone::Warning : Tone::Plain);
    if (source.driftPpb.valueOr(0) != 0)
        sheet.fact("Drift", fmt::format("{:+.3f} ppm", static_cast<double>(*source.driftPpb) / 1000));
    sheet.count("Shared RPCs", source.sharedRpcs);
    if (source.alignment == Alignment::Unaligned)
        sheet.say("It shares no RPC with the first source, so its times are on its own clock.");
}

void describeGap(Sheet& sheet, Key<Gap> key) {
    const Gap gap = sheet.trace().row(key);
    sheet.conclude("lost events", Tone::Warning);
    sheet.say(fmt::format("The tracer lost {}{}. Nothing is concluded from what is absent during this time.",
                          gap.lost ? formatCount(*gap.lost, "event") : "an unknown number of events",
                          gap.cpu ? fmt::format(" on CPU {}", *gap.cpu) : ""));
    sheet.time("From", gap.start);
    if (!gap.start)
        sheet.fact("From", "the start of the trace");
    sheet.time("To", gap.end);
    if (!gap.end)
        sheet.fact("To", "the end of the trace");
    sheet.duration("Length", elapsed(gap.start, gap.end));
    sheet.advise("Record again with a larger buffer or fewer events.");
    sheet.relate(gap.source);
}

} // namespace rdmascope
