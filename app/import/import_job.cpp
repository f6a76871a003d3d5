#include "app/import/import_job.h"

#include "app/import/case_cache.h"
#include "importers/read_source.h"
#include "model/analysis/previewer.h"
#include "model/analysis/replay.h"
#include "model/store/case_file.h"

#include <filesystem>
#include <fmt/format.h>

namespace rdmascope {
namespace {

using Clock = std::chrono::steady_clock;

struct OpenInput {
    const Input& input;
    InputFile file;
    std::optional<OpenedCase> stored;
    std::filesystem::file_time_type modified;
};

std::filesystem::file_time_type modifiedAt(const Input& input) {
    std::error_code error;
    const bool isFile = !input.bytes && std::filesystem::is_regular_file(input.path, error);
    return isFile ? std::filesystem::last_write_time(input.path, error) : std::filesystem::file_time_type();
}

/// SQLite needs a file with a name, so one that came through a pipe is copied.
OpenedCase openStored(const Input& input, const InputFile& file) {
    if (std::error_code error; !input.bytes && input.path != "-" && std::filesystem::is_regular_file(input.path, error))
        return openCaseFile(input.path, file.name());
    const ScratchFile copy;
    std::string piece(1 << 20, '\0');
    for (std::uint64_t at = 0; const std::size_t got = file.read(at, piece); at += got)
        copy.write(static_cast<std::int64_t>(at), {piece.data(), got});
    return openCaseFile(copy.path(), file.name());
}

OpenInput openInput(const Input& input) {
    const auto modified = modifiedAt(input);
    OpenInput opened{input,
                     input.bytes ? InputFile::fromBytes(input.path, *input.bytes) : InputFile::open(input.path),
                     {},
                     modified};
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
    Importer(const ImportWatcher& watcher, double totalWeight) : watcher_(watcher), totalWeight_(totalWeight) {}

    void addStored(const Case& trace, Number offset = {}) {
        const double weight = weightOf(trace);
        replay(trace, offset, analysis_, [&](double share) { report(share * weight); });
        weightDone_ += weight;
    }

    void addFile(const OpenInput& opened) {
        const auto weight = static_cast<double>(opened.file.size());
        for (const std::string& part : addPart(opened, {}, weight))
            addPart(opened, part, 0);
    }

    Case finish() {
        queue_.drain();
        return analysis_.finish(watcher_.stop);
    }
    bool sawChange() const { return sawChange_; }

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
        if (modifiedAt(opened.input) != opened.modified) {
            read.info.warnings.emplace_back("The file changed while it was read, so its end may be missing.");
            sawChange_ = true;
        }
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
    bool sawChange_ = false;
    Clock::duration previewInterval_ = 500ms;
    Clock::time_point nextPreview_ = Clock::now() + previewInterval_;
    Analysis analysis_;
    Previewer previewer_;
    WorkQueue queue_;
};

} // namespace

Case importCase(const ImportRequest& request, const ImportWatcher& watcher) {
    std::vector<OpenInput> inputs;
    double weight = request.addTo ? weightOf(*request.addTo) : 0;
    CacheKey key;
    bool isCacheable = request.useCache && !request.addTo;
    for (const Input& input : request.inputs) {
        const OpenInput& opened = inputs.emplace_back(openInput(input));
        weight += opened.stored ? weightOf(opened.stored->trace) : static_cast<double>(opened.file.size());
        isCacheable = isCacheable && !opened.stored;
    }
    if (!request.addTo && inputs.size() == 1 && inputs[0].stored && inputs[0].stored->isCurrent &&
        !inputs[0].input.offset)
        return inputs[0].stored->trace;

    isCacheable = isCacheable && weight >= CaseCache::smallestInput;
    if (isCacheable) {
        for (const OpenInput& opened : inputs)
            key.add(opened.file, opened.input.offset, watcher.stop);
        if (std::optional<Case> cached = CaseCache().find(key))
            return std::move(*cached);
    }

    Importer importer(watcher, weight);
    if (request.addTo)
        importer.addStored(*request.addTo);
    for (const OpenInput& opened : inputs) {
        if (opened.stored)
            importer.addStored(opened.stored->trace, opened.input.offset);
        else
            importer.addFile(opened);
    }
    Case trace = importer.finish();

    // Notes name events by key, and only the first input's events keep theirs.
    if (request.addTo)
        keepUserAttachments(*request.addTo, trace);
    else if (!inputs.empty() && inputs[0].stored)
        keepUserAttachments(inputs[0].stored->trace, trace);
    if (isCacheable && !importer.sawChange())
        CaseCache().keep(key, trace, watcher.stop);
    return trace;
}

} // namespace rdmascope
