#pragma once

#include "importers/logs/record.h"

#include <unordered_map>

namespace rdmascope {

/// A mail thread holds one paste many times, each at another depth of quoting. This finds the later copies.
class RepeatedQuotes {
public:
    bool isRepeat(const Record& record);

private:
    std::unordered_map<std::size_t, int> depthByText_;
    std::string squeezed_;
    std::int64_t records_ = 0;
};

} // namespace rdmascope
