#pragma once

#include "importers/input_file.h"
#include "importers/tracefs/noted_log.h"
#include "importers/tracefs/stream_frames.h"

namespace rdmascope {

/// Turns the recorder's stream into events as its frames arrive, whether from a live host or from OUT.dat.part.
class StreamImporter {
public:
    /// `name` is what errors call the stream. Memory is bounded by what lies between two Progress frames.
    StreamImporter(const CaptureDescription& description, BatchBuilder& out, std::string name);

    /// Takes any frame that follows the description.
    void add(const Frame& frame);
    /// Frames are missing here, and nobody knows of which CPUs.
    void noteDamage();
    /// Emits what is left, without the last flush. `end` is the size of the stream.
    SourceInfo finish(std::uint64_t end);

private:
    class QueuedPages final : public PageSource {
    public:
        explicit QueuedPages(std::uint64_t& heldBytes) : heldBytes_(heldBytes) {}
        void push(std::string_view bytes, std::uint64_t place, std::uint64_t damages);
        Page nextPage() override;
        /// Passes on damage that came after its last page.
        void close(std::uint64_t damages);

    private:
        struct Queued {
            std::string bytes;
            std::uint64_t place = 0;
            bool followsDamage = false;
        };
        std::uint64_t& heldBytes_;
        std::deque<Queued> queue_;
        Queued current_;
        std::uint64_t damagesSeen_ = 0;
    };

    void advanceTo(Time time);

    CaptureDescription description_;
    BatchBuilder& out_;
    std::string name_;
    SourceInfo info_;
    WarningList warnings_;
    EventCatalog catalog_;
    CpuMerge merge_;
    NotedLog log_;
    std::deque<QueuedPages> cpus_;
    std::uint64_t heldBytes_ = 0;
    std::uint64_t damages_ = 0;
    Time completeUntil_;
    bool unconfirmedPages_ = false;
    bool ended_ = false;
};

/// Reads a spooled stream. Throws FileError if not even its description is whole.
SourceInfo readRecorderStream(const InputFile& file, BatchBuilder& out);

} // namespace rdmascope
