#pragma once

#include "app/import/case_cache.h"

#include <future>

namespace rdmascope {

/// Looks for a case in the cache on a thread of its own. Its key is a hash of all of the inputs, which takes seconds
/// for a large trace; the window should not stay empty for that long.
class CacheLookup {
public:
    /// `makeKey` runs on that thread.
    CacheLookup(std::function<CacheKey(const std::stop_token&)> makeKey, const std::stop_token& cancelled);
    ~CacheLookup() { stop_.request_stop(); }

    /// Stops an import once the case is found, as well as when it is cancelled.
    std::stop_token importStop() const { return stop_.get_token(); }
    bool endsWithin(Duration patience) const { return result_.wait_for(patience) == std::future_status::ready; }

    // These wait for it to end, and throw what it threw.
    const std::optional<Case>& found() const { return result_.get().found; }
    const CacheKey& key() const { return result_.get().key; }

private:
    struct Result {
        CacheKey key;
        std::optional<Case> found;
    };

    std::stop_source stop_;
    std::stop_callback<std::function<void()>> onCancelled_;
    std::shared_future<Result> result_;
};

} // namespace rdmascope
