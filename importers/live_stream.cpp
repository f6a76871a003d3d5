#include "importers/live_stream.h"

#include "model/events/errors.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <optional>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace rdmascope {
namespace {

class LiveStream : public ByteStream {
public:
    LiveStream(const std::string& path, std::function<void()> beforeWaiting)
        : name_(path == "-" ? "standard input" : path), beforeWaiting_(std::move(beforeWaiting)),
          descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
        if (descriptor_ < 0)
            fail("cannot be opened");
    }
    ~LiveStream() override { close(descriptor_); }
    LiveStream(const LiveStream&) = delete;
    LiveStream& operator=(const LiveStream&) = delete;

    std::size_t read(std::span<char> into) override {
        if (unpacked_)
            return unpacked_->read(into);
        std::size_t got = readDescriptor(into);
        if (std::exchange(hasBegun_, true) || compressionOf({into.data(), got}).empty())
            return got;
        packed_ = InputFile::temporary(name_);
        for (; got > 0; got = readDescriptor(into))
            packed_->append({into.data(), got});
        unpacked_ = openByteStream(*packed_);
        return unpacked_->read(into);
    }
    std::string breakage() const override { return unpacked_ ? unpacked_->breakage() : std::string(); }

private:
    [[noreturn]] void fail(std::string_view what) const {
        throw FileError(fmt::format("{}: {}: {}.", name_, what, std::generic_category().message(errno)));
    }

    std::size_t readDescriptor(std::span<char> into) {
        beforeWaiting_();
        while (!hasEnded_) {
            const ssize_t got = ::read(descriptor_, into.data(), into.size());
            // /dev/kmsg reports messages that were overwritten as a broken pipe, and then goes on.
            if (got < 0 && errno != EINTR && errno != EPIPE)
                fail("cannot be read");
            if (got > 0)
                return static_cast<std::size_t>(got);
            hasEnded_ = got == 0;
        }
        return 0;
    }

    std::string name_;
    std::function<void()> beforeWaiting_;
    int descriptor_;
    bool hasBegun_ = false;
    bool hasEnded_ = false;
    std::optional<InputFile> packed_;
    std::unique_ptr<ByteStream> unpacked_;
};

} // namespace

std::unique_ptr<ByteStream> openLiveStream(const std::string& path, std::function<void()> beforeWaiting) {
    return std::make_unique<LiveStream>(path, std::move(beforeWaiting));
}

} // namespace rdmascope
