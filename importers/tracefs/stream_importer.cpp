#include "importers/tracefs/stream_importer.h"

#include "importers/limits.h"

#include <utility>

namespace rdmascope {

void StreamImporter::QueuedPages::push(std::string_view bytes, std::uint64_t place, std::uint64_t damages) {
    queue_.push_back({std::string(bytes), place, std::exchange(damagesSeen_, damages) != damages});
    heldBytes_ += bytes.size();
}

void StreamImporter::QueuedPages::close(std::uint64_t damages) {
    if (damages != damagesSeen_)
        push({}, 0, damages);
}

PageSource::Page StreamImporter::QueuedPages::nextPage() {
    if (queue_.empty())
        return {};
    current_ = std::move(queue_.front());
    queue_.pop_front();
    heldBytes_ -= current_.bytes.size();
    return {current_.bytes, current_.place, current_.followsDamage};
}

StreamImporter::StreamImporter(const CaptureDescription& description, BatchBuilder& out, std::string name)
    : description_{.page = description.page, .cpus = description.cpus}, out_(out), name_(std::move(name)),
      catalog_(description.page.layout(), out), merge_(description.page.layout(), {}, catalog_, out, warnings_),
      log_(merge_, out) {
    info_ = {.format = "rdmascope stream",
             .clock = description.clock,
             .countsTicks = clockCountsTicks(description.clock),
             .printContext = {description.page.bigEndian, description.page.longSize, description.kernelSymbols,
                              description.printkFormats}};
    applyNotes(description.notes, info_);
    out_.describeSource(info_);
    for (const EventFormat& format : description.formats)
        catalog_.addFormat(format);
    const EventCatalog::InstanceId instance = catalog_.addInstance({});
    for (std::uint32_t cpu = 0; cpu < description.cpus; ++cpu)
        merge_.addCpu(instance, static_cast<std::int32_t>(cpu), cpus_.emplace_back(heldBytes_));
}

void StreamImporter::add(const Frame& frame) {
    switch (frame.kind) {
    case FrameKind::Page:
        if (const auto page = decodePage(frame.payload, description_); page && !page->bytes.empty()) {
            cpus_[page->cpu].push(page->bytes, frame.offset, damages_);
            unconfirmedPages_ = true;
            limits::bufferedBytes.enforce(name_, heldBytes_);
        } else {
            warnings_.add(fmt::format("The page near byte {} belongs to no CPU and was skipped.", frame.offset));
            noteDamage();
        }
        break;
    case FrameKind::Tasks: catalog_.addTaskNames(frame.payload); break;
    case FrameKind::Log: log_.add(decodeNotedLine(frame.payload)); break;
    case FrameKind::Progress: advanceTo(decodeProgress(frame.payload).completeUntil); break;
    case FrameKind::End: ended_ = true; break;
    default: break;
    }
}

void StreamImporter::noteDamage() {
    ++damages_;
}

void StreamImporter::advanceTo(Time time) {
    unconfirmedPages_ = false;
    if (time < Time(0) || time <= completeUntil_)
        return;
    completeUntil_ = time;
    log_.emitUntil(time);
    merge_.emitUntil(static_cast<std::uint64_t>(time.ns()));
}

SourceInfo StreamImporter::finish(std::uint64_t end) {
    if (!ended_)
        warnings_.add(fmt::format("The recording was interrupted at byte {}; what came before is here.", end));
    // Some CPUs' last pages have arrived, and perhaps not those of others.
    if (!ended_ && unconfirmedPages_)
        out_.addGap({.start = completeUntil_});
    for (QueuedPages& cpu : cpus_)
        cpu.close(damages_);
    log_.emitUntil({});
    merge_.finish();
    info_.warnings = warnings_.sentences();
    return info_;
}

SourceInfo readRecorderStream(const InputFile& file, BatchBuilder& out) {
    FrameReader frames(file.name());
    std::optional<StreamImporter> importer;
    std::uint64_t damagedBytes = 0;
    std::uint64_t offset = 0;
    while (const std::size_t got = file.read(offset, frames.room(256 << 10))) {
        offset += got;
        out.setProgress(static_cast<double>(offset) / static_cast<double>(file.size()));
        frames.filled(got);
        while (const auto frame = frames.next()) {
            if (std::exchange(damagedBytes, frames.damagedBytes()) != frames.damagedBytes() && importer)
                importer->noteDamage();
            if (importer)
                importer->add(*frame);
            else if (const auto description =
                         frame->kind == FrameKind::Description ? decodeDescription(frame->payload) : std::nullopt)
                importer.emplace(*description, out, file.name());
        }
    }
    if (!importer)
        throw FileError(fmt::format("{}: is a recorder's stream that is cut or damaged at byte {}, before its events.",
                                    file.name(), frames.damagedBytes() > 0 ? frames.firstDamage() : file.size()));
    if (frames.damagedBytes() != damagedBytes)
        importer->noteDamage();
    SourceInfo info = importer->finish(file.size());
    if (frames.damagedBytes() > 0)
        info.warnings.insert(info.warnings.begin(), fmt::format("Damaged bytes were skipped: {}, the first at byte {}.",
                                                                frames.damagedBytes(), frames.firstDamage()));
    return info;
}

} // namespace rdmascope
