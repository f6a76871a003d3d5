#include "model/events/temporary_file.h"

#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

namespace rdmascope {

TemporaryFile openTemporaryFile() {
    // /var/tmp comes before /tmp, which is often held in memory.
    const char* chosen = std::getenv("TMPDIR");
    TemporaryFile file;
    for (const char* folder : {chosen && *chosen ? chosen : "/var/tmp", "/tmp"}) {
        file.folder = folder;
        std::string path = file.folder + "/rdmascope-XXXXXX";
        file.descriptor = mkostemp(path.data(), O_CLOEXEC);
        if (file.descriptor >= 0) {
            unlink(path.c_str());
            break;
        }
    }
    return file;
}

} // namespace rdmascope
