#include "app/window/import_loader.h"

#include "app/import/case_cache.h"
#include "app/import/import_job.h"

namespace rdmascope {

CasePointer ImportLoader::load(const std::vector<CaseInput>& inputs, CasePointer addTo, Progress& progress,
                               const Preview& preview) const {
    ImportRequest request{{}, std::move(addTo)};
    for (const CaseInput& input : inputs)
        request.inputs.push_back({input.path, input.offset, input.bytes});
    const ImportWatcher watcher{[&](double share) { progress.report(share); }, preview, progress.stopToken()};
    return std::make_shared<const Case>(importCase(request, watcher));
}

std::uint64_t ImportLoader::clearCache() const {
    const CaseCache cache;
    const std::uint64_t size = cache.size();
    cache.clear();
    return size;
}

} // namespace rdmascope
