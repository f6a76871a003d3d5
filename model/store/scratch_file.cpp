#include "model/store/scratch_file.h"

#include "model/events/errors.h"

#include <cstring>
#include <fmt/format.h>
#include <unistd.h>

namespace rdmascope {

ScratchFile::ScratchFile() : file_(openTemporaryFile()) {
    if (file_.descriptor < 0)
        fail(std::strerror(errno));
}

ScratchFile::~ScratchFile() {
    close(file_.descriptor);
}

void ScratchFile::fail(std::string_view cause) const {
    throw FileError(
        fmt::format("Cannot use a temporary file in {}: {}. Set TMPDIR to use another folder.", file_.folder, cause));
}

void ScratchFile::write(std::int64_t offset, std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = pwrite(file_.descriptor, bytes.data(), bytes.size(), offset);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            fail(std::strerror(errno));
        bytes.remove_prefix(static_cast<std::size_t>(written));
        offset += written;
    }
}

std::string ScratchFile::read(std::int64_t offset, std::size_t length) const {
    std::string bytes(length, '\0');
    const ssize_t got = pread(file_.descriptor, bytes.data(), length, offset);
    if (got < 0)
        fail(std::strerror(errno));
    bytes.resize(static_cast<std::size_t>(got));
    return bytes;
}

} // namespace rdmascope
