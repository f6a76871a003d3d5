#include "app/import/cache_lookup.h"

namespace rdmascope {

CacheLookup::CacheLookup(std::function<CacheKey(const std::stop_token&)> makeKey, const std::stop_token& cancelled)
    : onCancelled_(cancelled, [this] { stop_.request_stop(); }) {
    result_ = std::async(std::launch::async, [this, makeKey = std::move(makeKey)] {
        Result result{makeKey(stop_.get_token())};
        result.found = CaseCache().find(result.key);
        if (result.found)
            stop_.request_stop();
        return result;
    });
}

} // namespace rdmascope
