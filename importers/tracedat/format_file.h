#pragma once

#include <string>

namespace rdmascope {

/// The text of one `format` file of tracefs.
struct EventFormat {
    std::string system;
    std::string text;
};

} // namespace rdmascope
