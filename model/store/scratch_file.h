#pragma once

#include <string>

namespace rdmascope {

/// A file in the folder for temporary files. It has no name, so not even a kill leaves it behind.
class ScratchFile {
public:
    ScratchFile();
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    int descriptor() const { return descriptor_; }

    void write(std::int64_t offset, std::string_view bytes) const;
    /// Shorter than asked for at the end of the file.
    std::string read(std::int64_t offset, std::size_t length) const;
    /// Throws the FileError for a failed write.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    std::string folder_;
    int descriptor_ = -1;
};

} // namespace rdmascope
