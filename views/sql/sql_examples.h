#pragma once

#include <span>

namespace rdmascope {

struct SqlExample {
    const char* title;
    const char* query;
};

std::span<const SqlExample> sqlExamples();

} // namespace rdmascope
