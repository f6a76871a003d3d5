#pragma once

#include <string>

namespace rdmascope {

struct TemporaryFile {
    int descriptor = -1; ///< The caller closes it. If it is negative, errno says why.
    std::string folder;
};

/// Opens a file in TMPDIR, /var/tmp or /tmp. It has no name, so not even a kill leaves it behind.
TemporaryFile openTemporaryFile();

} // namespace rdmascope
