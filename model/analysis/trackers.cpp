#include "model/analysis/tracker.h"

namespace rdmascope {

std::vector<std::unique_ptr<Tracker>> makeTrackers([[maybe_unused]] Tables& tables,
                                                   [[maybe_unused]] Key<Source> source) {
    std::vector<std::unique_ptr<Tracker>> trackers;
    return trackers;
}

} // namespace rdmascope
