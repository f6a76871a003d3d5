#pragma once

#include <string>

namespace rdmascope {

/// A file in the folder for temporary files. Once its name is dropped, not even a kill leaves it behind.
class ScratchFile {
public:
    ScratchFile();
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    const std::string& path() const { return path_; }
    void dropName();

    void write(std::int64_t offset, std::string_view bytes) const;
    /// Shorter than asked for at the end of the file.
    std::string read(std::int64_t offset, std::size_t length) const;
    /// Throws the FileError for a failed write.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    std::string folder_;
    std::string path_;
    int descriptor_ = -1;
};

} // namespace rdmascope
