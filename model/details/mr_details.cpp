#include "model/details/describers.h"
#include "model/details/names.h"
#include "model/details/words.h"
#include "model/events/format.h"

#include <fmt/format.h>

namespace rdmascope {
namespace {

void addSteps(Sheet& sheet, const MrUse& use) {
    Time last;
    const auto step = [&](std::string name, Time time) {
        sheet.time(std::move(name), time, last && time ? '+' + formatDuration(std::max(time, last) - last) : "");
        last = time.valueOr(last);
    };
    step("Mapped", use.map);
    step("Registered", use.registered);
    if (use.invalidation == Invalidation::Remote) {
        step("Invalidated", use.invalid.valueOr(use.invalidate));
    } else {
        step("LocalInv", use.invalidate);
        step("Invalid", use.invalid);
    }
    step(use.outcome == MrOutcome::Recycled ? "Recycled" : "Unmapped", use.unmap);
}

void addExposure(Sheet& sheet, const MrUse& use) {
    const char* name = "Open to server";
    if (const Number open = elapsed(use.registered, use.invalid))
        sheet.duration(name, open);
    else if (use.registered && !use.until)
        sheet.fact(name, "at least " + formatDuration(sheet.trace().source(use.source).end - use.registered));
    else if (use.registered && use.unmap && use.invalidation == Invalidation::None)
        sheet.fact(name, "at least " + formatDuration(use.unmap - use.registered) + ", with no invalidation");
    else
        sheet.fact(name, notRecorded, {}, Tone::Muted);
}

void adviseOn(Sheet& sheet, MrOutcome outcome) {
    if (outcome == MrOutcome::NeverInvalidated)
        sheet.advise("Follow its RPC's last events to see which path skipped the invalidation.");
    else if (isAnomaly(outcome))
        sheet.advise("Follow its RPC's last events to see which path skipped the unmap. If the file was edited or "
                     "filtered, that line may only be absent from it.");
}

} // namespace

void describeMrUse(Sheet& sheet, Key<MrUse> key) {
    const Case& trace = sheet.trace();
    const MrUse use = trace.row(key);
    sheet.conclude(outcomeInWords(use.outcome), toneOf(use.outcome));
    if (use.isWritePad)
        sheet.say("The write pad takes the padding of Write chunks. It stays mapped for the whole connection, which is "
                  "normal.");
    else if (use.bytes && use.direction != Direction::Unknown)
        sheet.say(fmt::format("{} offered for the server to {}.", formatBytes(*use.bytes),
                              use.direction == Direction::ToDevice ? "read" : "write"));
    if (use.invalidation == Invalidation::Remote)
        sheet.say("The server's reply invalidated it.");
    else if (use.invalidation == Invalidation::Local)
        sheet.say("The client invalidated it.");
    sheet.say(reasonFor(use.outcome));
    adviseOn(sheet, use.outcome);

    if (use.rkey)
        sheet.fact("Handle", formatHex32(use.rkey));
    if (use.offset)
        sheet.fact("Offset", fmt::format("{:#018x}", static_cast<std::uint64_t>(*use.offset)));
    sheet.count("Bytes", use.bytes);
    addSteps(sheet, use);
    sheet.duration("Held for", elapsed(use.map, use.unmap));
    addExposure(sheet, use);

    const auto neighbour = [&](std::string name, Key<MrUse> other) {
        if (other)
            sheet.fact(std::move(name), "at " + sheet.shown(trace.get(other, &MrUse::from)), {other});
    };
    neighbour("Previous use", use.previous);
    for (const Key<MrUse> next : trace.find(&MrUse::previous, key))
        neighbour("Next use", next);

    sheet.relate(use.rpc, outcomeInWords(trace.row(use.rpc)));
    for (const Key<WorkRequest> request : trace.find(&WorkRequest::mrUse, key))
        sheet.relate(request, requestInBrief(trace.row(request)));
    sheet.relate(use.mr, "all " + formatCount(trace.get(use.mr, &Mr::uses), "use"));
    sheet.relate(use.connection);
    sheet.line("Map", use.mapEvent);
    sheet.line("Invalidation", use.invalidateEvent);
    sheet.line(use.outcome == MrOutcome::DoubleMapped ? "Second map" : "End", use.endEvent);
}

void describeMr(Sheet& sheet, Key<Mr> key) {
    const Case& trace = sheet.trace();
    const Mr mr = trace.row(key);
    const std::vector<Key<MrUse>> uses = trace.find(&MrUse::mr, key);
    sheet.say(uses.empty() ? "A memory region that no traced RPC used."
                           : "A memory region with " + formatCount(std::ssize(uses), "use") + " in this trace.");
    sheet.time("Allocated", mr.alloc);
    sheet.time("Destroyed", mr.destroyed);
    std::map<MrOutcome, std::int64_t> outcomes;
    for (const Key<MrUse> use : uses) {
        throwIfStopped(sheet.options().stop);
        ++outcomes[trace.get(use, &MrUse::outcome)];
    }
    const std::string terms = hostTerm(trace, mr.source) + "mr:" + kernelIdText(mr.kernelId);
    for (const auto& [outcome, count] : outcomes)
        sheet.fact(capitalized(outcomeInWords(outcome)), formatCount(count),
                   {.view = "memory", .filter = fmt::format("{} status:{}", terms, label(outcome))},
                   isAnomaly(outcome) ? Tone::Error : Tone::Plain);
    if (!uses.empty()) {
        sheet.relate(uses.front(), "first use");
        sheet.relate(uses.back(), "last use");
    }
    sheet.relate(mr.connection);
}

} // namespace rdmascope
