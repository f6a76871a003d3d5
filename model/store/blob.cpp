#include "model/store/blob.h"

#include "model/events/errors.h"

#include <fmt/format.h>
#include <zstd.h>

namespace rdmascope {
namespace {

class MemoryBlob : public BlobSource {
public:
    explicit MemoryBlob(std::string bytes) : bytes_(std::move(bytes)) {}
    std::string read(std::int64_t, std::size_t offset, std::size_t length) const override {
        return bytes_.substr(offset, length);
    }

private:
    std::string bytes_;
};

} // namespace

std::string Blob::expand(std::size_t offset, std::size_t length) const {
    if (length == 0)
        return {};
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    constexpr unsigned long long largest = 512 << 20;
    const std::string packed = source->read(id, offset, length);
    const unsigned long long expected = ZSTD_getFrameContentSize(packed.data(), packed.size());
    std::string plain(expected <= largest ? expected : 0, '\0');
    if (ZSTD_decompressDCtx(context.get(), plain.data(), plain.size(), packed.data(), packed.size()) != plain.size())
        throw FileError(fmt::format("{} is damaged: block {} does not match its checksum.", source->name(), id));
    return plain;
}

void compressInto(std::string& out, std::string_view bytes) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    thread_local std::string scratch;
    // For a single column, entropy coding doubles the time and saves only a sixth.
    constexpr std::size_t longestColumn = 41'000;
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, bytes.size() <= longestColumn ? -3 : 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    scratch.resize(std::max(scratch.size(), ZSTD_compressBound(bytes.size())));
    const std::size_t size = ZSTD_compress2(context.get(), scratch.data(), scratch.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size))
        throw std::bad_alloc();
    out.append(scratch.data(), size);
}

std::string compressed(std::string_view bytes) {
    std::string out;
    compressInto(out, bytes);
    return out;
}

std::int64_t BlobSpool::append(std::string_view bytes) {
    const std::int64_t start = size_.fetch_add(std::ssize(bytes));
    file_.write(start, bytes);
    return start;
}

std::string BlobSpool::read(std::int64_t id, std::size_t offset, std::size_t length) const {
    return file_.read(id + static_cast<std::int64_t>(offset), length);
}

Blob keepBlob(std::string bytes, const std::shared_ptr<BlobSpool>& spool) {
    const std::size_t size = bytes.size();
    if (spool)
        return {spool, spool->append(bytes), size};
    return {std::make_shared<MemoryBlob>(std::move(bytes)), 0, size};
}

} // namespace rdmascope
