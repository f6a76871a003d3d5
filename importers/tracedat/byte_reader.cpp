#include "importers/tracedat/byte_reader.h"

#include "importers/limits.h"

#include <algorithm>

namespace rdmascope {

ByteReader::ByteReader(const InputFile& file, std::uint64_t offset, bool bigEndian)
    : file_(&file), bigEndian_(bigEndian), end_(file.size()), position_(std::min(offset, end_)),
      bufferStart_(position_) {}

ByteReader::ByteReader(const InputFile& file, std::string bytes, std::uint64_t origin, bool bigEndian)
    : file_(&file), bigEndian_(bigEndian), origin_(origin), end_(bytes.size()), buffer_(std::move(bytes)) {}

std::string_view ByteReader::take(std::uint64_t length) {
    constexpr std::uint64_t readAhead = 4096;
    if (length > remaining())
        throw Damage(origin_ ? fmt::format("the part at byte {} is shorter than its contents", origin_)
                             : fmt::format("the file ends at byte {}, within what starts at byte {}", end_, position_));
    if (position_ + length > bufferStart_ + buffer_.size()) {
        limits::sectionBytes.enforce(file_->name(), length);
        bufferStart_ = position_;
        buffer_.resize(std::max(length, readAhead));
        buffer_.resize(file_->read(position_, buffer_));
        if (buffer_.size() < length)
            throw Damage(fmt::format("the file shrank to {} bytes while it was read", position_ + buffer_.size()));
    }
    position_ += length;
    return std::string_view(buffer_).substr(position_ - length - bufferStart_, length);
}

std::string ByteReader::name() {
    constexpr std::size_t longestName = 4096;
    const std::uint64_t start = place();
    std::string text;
    while (const char next = take(1).front()) {
        if (text.size() == longestName)
            throw Damage(fmt::format("the name at byte {} has no end", start));
        text.push_back(next);
    }
    return text;
}

ByteReader ByteReader::part(std::uint64_t length) {
    const std::uint64_t start = place();
    return {*file_, std::string(take(length)), start, bigEndian_};
}

void ByteReader::expect(std::string_view label) {
    const std::uint64_t start = place();
    if (name() != label)
        throw Damage(fmt::format("\"{}\" is not at byte {}, where it belongs", label, start));
}

} // namespace rdmascope
