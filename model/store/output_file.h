#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rdmascope {

/// An output that appears whole or not at all: it is written without a name, and renamed into place by commit().
/// A pipe or a device is written directly. Every failure is a FileError that leaves an existing file as it was.
class OutputFile {
public:
    /// Refuses a path that is one of the inputs.
    explicit OutputFile(std::string path, const std::vector<std::string>& inputs = {});
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    const std::string& path() const { return path_; }
    void write(std::string_view bytes);
    void commit();

    /// For a writer that goes back and forth, in place of write(). None for a pipe or a device.
    std::optional<int> seekableDescriptor() const {
        return target_.empty() ? std::nullopt : std::optional(descriptor_);
    }
    /// Throws the FileError for a failed write.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    void openTemporary();
    void writeNow(std::string_view bytes);
    [[noreturn]] void fail() const;

    std::string path_;
    std::string target_; ///< With links followed; empty when writing directly.
    std::string temporaryPath_;
    std::string buffer_;
    int descriptor_ = -1;
};

} // namespace rdmascope
