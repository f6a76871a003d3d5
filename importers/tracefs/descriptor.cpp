#include "importers/tracefs/descriptor.h"

#include <array>
#include <fcntl.h>
#include <system_error>
#include <unistd.h>

namespace rdmascope {

void Descriptor::close() {
    if (value_ >= 0)
        ::close(std::exchange(value_, -1));
}

Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "No pipe can be made");
    readEnd = Descriptor(ends[0]);
    writeEnd = Descriptor(ends[1]);
}

bool writeAll(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            return false;
        bytes.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
    return true;
}

void setNonBlocking(int descriptor) {
    fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK);
}

std::string fileText(const std::string& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string text;
    std::array<char, 16384> buffer; // NOLINT(*-member-init)
    for (ssize_t got = 0; file && (got = read(file.get(), buffer.data(), buffer.size())) > 0;)
        text.append(buffer.data(), static_cast<std::size_t>(got));
    if (text.ends_with('\n'))
        text.pop_back();
    return text;
}

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

} // namespace rdmascope
