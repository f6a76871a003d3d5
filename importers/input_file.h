#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace rdmascope {

/// Input that can be read at any offset. A pipe is first copied to a temporary file that has no name.
class InputFile {
public:
    /// Opens a path, or standard input for "-". Throws FileError if it is missing, unreadable or empty.
    static InputFile open(const std::string& path);
    static InputFile fromBytes(std::string name, std::string_view bytes);
    /// An empty temporary file to append() to.
    static InputFile temporary(std::string name);

    InputFile(InputFile&& other) noexcept;
    InputFile& operator=(InputFile&& other) noexcept;
    ~InputFile();

    /// What messages call it.
    const std::string& name() const { return name_; }
    std::uint64_t size() const { return size_; }
    /// Whether it came from fromBytes().
    bool isPasted() const { return isPasted_; }

    /// Fills as much of `into` as the file has at that offset, and returns how much. Safe from several threads.
    std::size_t read(std::uint64_t offset, std::span<char> into) const;
    std::string head(std::size_t length) const;
    void append(std::string_view bytes);

private:
    InputFile(std::string name, int descriptor) : name_(std::move(name)), descriptor_(descriptor) {}
    InputFile spooled() const;

    std::string name_;
    int descriptor_ = -1;
    std::uint64_t size_ = 0;
    bool isPasted_ = false;
};

} // namespace rdmascope
