#include "model/store/output_file.h"

#include "model/events/errors.h"

#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fmt/format.h>
#include <random>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rdmascope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporaryPrefix = ".rdmascope-output-";

std::string temporaryBeside(const fs::path& target) {
    return target.parent_path() / fmt::format("{}{:08x}", temporaryPrefix, std::random_device()());
}

/// A writer holds a lock on its temporary file, so one without a lock was left by a killed run.
void removeAbandoned(const fs::path& folder) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (!entry->path().filename().string().starts_with(temporaryPrefix))
            continue;
        const int file = open(entry->path().c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
        if (file < 0)
            continue;
        if (flock(file, LOCK_EX | LOCK_NB) == 0)
            unlink(entry->path().c_str());
        close(file);
    }
}

} // namespace

OutputFile::OutputFile(std::string path, const std::vector<std::string>& inputs) : path_(std::move(path)) {
    std::error_code error;
    for (const std::string& input : inputs)
        if (fs::equivalent(input == "-" ? "/dev/stdin" : input, path_, error))
            throw FileError(fmt::format("Cannot write {}: it is also an input.", path_));

    struct stat existing {};
    const bool exists = stat(path_.c_str(), &existing) == 0;
    // Standard output may be redirected to a file, which must be written where it stands and not replaced.
    const bool isStandardOutput = path_ == "-" || path_ == "/dev/stdout";
    if (isStandardOutput || (exists && !S_ISREG(existing.st_mode))) {
        descriptor_ =
            isStandardOutput ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open(path_.c_str(), O_WRONLY | O_CLOEXEC);
        if (descriptor_ < 0)
            fail();
        return;
    }
    if (exists && access(path_.c_str(), W_OK) != 0)
        fail();
    target_ = fs::weakly_canonical(fs::absolute(path_, error), error);
    if (error || !fs::path(target_).has_filename())
        throw FileError(fmt::format("Cannot write {}: {}.", path_, error ? error.message() : "it names a folder"));
    openTemporary();
    if (exists)
        fchmod(descriptor_, existing.st_mode & 0777);
}

void OutputFile::openTemporary() {
    const fs::path folder = fs::path(target_).parent_path();
    removeAbandoned(folder);
    if (access("/proc/self/fd", X_OK) == 0)
        descriptor_ = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    // NFS, among others, has no files without a name.
    if (descriptor_ < 0) {
        temporaryPath_ = temporaryBeside(target_);
        descriptor_ = open(temporaryPath_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    }
    if (descriptor_ < 0)
        fail();
    flock(descriptor_, LOCK_EX);
}

OutputFile::~OutputFile() {
    if (!temporaryPath_.empty())
        unlink(temporaryPath_.c_str());
    close(descriptor_);
}

void OutputFile::fail(std::string_view cause) const {
    throw FileError(fmt::format("Cannot write {}: {}.", path_, cause));
}

void OutputFile::fail() const {
    fail(std::strerror(errno));
}

void OutputFile::write(std::string_view bytes) {
    constexpr std::size_t bufferSize = 1 << 18;
    if (buffer_.size() + bytes.size() < bufferSize) {
        buffer_.append(bytes);
        return;
    }
    writeNow(buffer_);
    buffer_.clear();
    writeNow(bytes);
}

void OutputFile::writeNow(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            fail();
        bytes.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
}

void OutputFile::commit() {
    writeNow(buffer_);
    buffer_.clear();
    if (target_.empty())
        return;
    if (fsync(descriptor_) != 0)
        fail();
    if (temporaryPath_.empty()) {
        const std::string named = temporaryBeside(target_);
        const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
        if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, named.c_str(), AT_SYMLINK_FOLLOW) != 0)
            fail();
        temporaryPath_ = named;
    }
    if (rename(temporaryPath_.c_str(), target_.c_str()) != 0)
        fail();
    temporaryPath_.clear();
}

} // namespace rdmascope
