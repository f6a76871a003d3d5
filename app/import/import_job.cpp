#include "app/import/import_job.h"

#include "app/import/cache_lookup.h"
#include "importers/read_source.h"
#include "model/analysis/previewer.h"
#include "model/analysis/replay.h"
#include "model/notes/notebook.h"
#include "model/store/case_file.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>

namespace rdmascope {
namespace {

using Clock = std::chrono::steady_clock;

/// The time alone would miss a write within the same tick of the kernel's clock.
using FileStamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

FileStamp stampOf(const Input& input) {
    std::error_code error;
    if (input.bytes || !std::filesystem::is_regular_file(input.path, error))
        return {};
    return {std::filesystem::last_write_time(input.path, error), std::filesystem::file_size(input.path, error)};
}

struct OpenInput {
    const Input& input;
    InputFile file;
    std::optional<OpenedCase> stored;
    FileStamp stamp;

    bool hasChanged() const { return stampOf(input) != stamp; }
};

/// Blocks are read when they are needed, so a file that came through a pipe is copied.
OpenedCase openStored(const Input& input, const InputFile& file) {
    if (std::error_code error; !input.bytes && input.path != "-" && std::filesystem::is_regular_file(input.path, error))
        return openCaseFile(input.path, file.name());
    const ScratchFile copy;
    std::string piece(1 << 20, '\0');
    for (std::uint64_t at = 0; const std::size_t got = file.read(at, piece); at += got)
        copy.write(static_cast<std::int64_t>(at), {piece.data(), got});
    return openCaseFile(copy.descriptor(), file.name());
}

OpenInput openInput(const Input& input) {
    const FileStamp stamp = stampOf(input);
    OpenInput opened{
        input, input.bytes ? InputFile::fromBytes(input.path, *input.bytes) : InputFile::open(input.path), {}, stamp};
    if (looksLikeCaseFile(opened.file.head(16)))
        opened.stored = openStored(input, opened.file);
    return opened;
}

/// About what its events would weigh as a compressed trace.dat.
double weightOf(const Case& trace) {
    return 4.0 * static_cast<double>(trace.count<EventRow>()) + 1;
}

/// The caller's thread reads, while a second runs the trackers.
class Importer {
public:
    Importer(const ImportWatcher& watcher, double totalWeight, std::shared_ptr<BlobSpool> spool)
        : watcher_(watcher), totalWeight_(totalWeight), analysis_(std::move(spool)) {}

    void addStored(const Case& trace, Number offset = {}) {
        stored_.emplace_back(&trace, analysis_.sourceCount());
        const double weight = weightOf(trace);
        replay(trace, offset, analysis_, [&](double share) {
            report(share * weight);
            preview();
        });
        weightDone_ += weight;
    }

    void addFile(const OpenInput& opened) {
        const auto weight = static_cast<double>(opened.file.size());
        for (const std::string& part : addPart(opened, {}, weight))
            addPart(opened, part, 0);
    }

    Case finish() {
        queue_.drain();
        Case trace = analysis_.finish(watcher_.stop);
        // Notes name events by key, and only the first input's events keep theirs.
        for (const auto& [stored, sourcesBefore] : stored_)
            sourcesBefore == 0 ? keepUserAttachments(*stored, trace) : addNotebook(*stored, trace, sourcesBefore);
        return trace;
    }

private:
    std::vector<std::string> addPart(const OpenInput& opened, const std::string& part, double weight) {
        queue_.drain();
        const Key<Source> source = analysis_.addSource(opened.file.name(), opened.input.offset);
        BatchBuilder builder([&](EventBatch&& batch, double share) {
            queue_.push([=, this, batch = std::move(batch)]() mutable {
                analysis_.add(source, std::move(batch));
                report(share * weight);
                preview();
            });
        });
        SourceRead read = readSource(opened.file, builder, part);
        builder.flush();
        queue_.drain();
        if (opened.hasChanged())
            read.info.warnings.emplace_back("The file changed while it was read, so its end may be missing.");
        if (read.info.hostname.empty())
            read.info.hostname = read.part;
        analysis_.endSource(source, read.info);
        weightDone_ += weight;
        return read.otherParts;
    }

    void report(double weight) const {
        throwIfStopped(watcher_.stop);
        if (watcher_.onProgress)
            watcher_.onProgress(std::min((weightDone_ + weight) / totalWeight_, 1.0));
    }

    /// Each preview waits twice as long as the one before, since they all take time from the import.
    void preview() {
        if (!watcher_.onPreview || Clock::now() < nextPreview_)
            return;
        watcher_.onPreview(previewer_.complete(analysis_.snapshot()));
        previewInterval_ = std::min<Clock::duration>(previewInterval_ * 2, 8s);
        nextPreview_ = Clock::now() + previewInterval_;
    }

    const ImportWatcher& watcher_;
    double totalWeight_;
    double weightDone_ = 0;
    /// Each with the number of sources before it.
    std::vector<std::pair<const Case*, std::int64_t>> stored_;
    Clock::duration previewInterval_ = 500ms;
    Clock::time_point nextPreview_ = Clock::now() + previewInterval_;
    Analysis analysis_;
    Previewer previewer_;
    WorkQueue queue_;
};

Case analyse(const std::vector<OpenInput>& inputs, const ImportRequest& request, const ImportWatcher& watcher) {
    const CasePointer& addTo = request.addTo;
    double weight = addTo ? weightOf(*addTo) : 0;
    for (const OpenInput& opened : inputs)
        weight += opened.stored ? weightOf(opened.stored->trace) : static_cast<double>(opened.file.size());
    Importer importer(watcher, weight, request.spool);
    if (addTo)
        importer.addStored(*addTo);
    for (const OpenInput& opened : inputs) {
        if (opened.stored)
            importer.addStored(opened.stored->trace, opened.input.offset);
        else
            importer.addFile(opened);
    }
    return importer.finish();
}

bool areWorthCaching(const std::vector<OpenInput>& inputs) {
    std::uint64_t bytes = 0;
    for (const OpenInput& opened : inputs) {
        if (opened.stored)
            return false;
        bytes += opened.file.size();
    }
    return bytes >= CaseCache::smallestInput && CaseCache().isOn();
}

Case findOrAnalyse(const std::vector<OpenInput>& inputs, const ImportWatcher& watcher) {
    const auto makeKey = [&](const std::stop_token& stop) {
        CacheKey key;
        for (const OpenInput& opened : inputs)
            key.add(opened.file, opened.input.offset, stop);
        return key;
    };
    const CacheLookup lookup(makeKey, watcher.stop);
    if ((!watcher.onPreview || lookup.endsWithin(300ms)) && lookup.found())
        return *lookup.found();
    Case trace;
    try {
        trace = analyse(inputs, {}, {watcher.onProgress, watcher.onPreview, lookup.importStop()});
    } catch (const Cancelled&) {
        if (!lookup.found())
            throw;
        return *lookup.found();
    }
    if (std::ranges::any_of(inputs, &OpenInput::hasChanged))
        return trace;
    // The user need not wait for the cache, nor lose the case by cancelling it.
    if (watcher.onPreview)
        watcher.onPreview(std::make_shared<const Case>(trace));
    try {
        CaseCache().keep(lookup.key(), trace, watcher.stop);
    } catch (const Cancelled&) {
        return trace;
    }
    return trace;
}

} // namespace

Case importCase(const ImportRequest& request, const ImportWatcher& watcher) {
    std::vector<OpenInput> inputs;
    inputs.reserve(request.inputs.size());
    for (const Input& input : request.inputs)
        inputs.push_back(openInput(input));
    if (request.addTo)
        return analyse(inputs, request, watcher);
    if (inputs.size() == 1 && inputs[0].stored && inputs[0].stored->isCurrent && !inputs[0].input.offset)
        return inputs[0].stored->trace;
    return request.useCache && !request.spool && areWorthCaching(inputs) ? findOrAnalyse(inputs, watcher)
                                                                         : analyse(inputs, request, watcher);
}

} // namespace rdmascope
