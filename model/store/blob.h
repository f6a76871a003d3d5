#pragma once

#include "model/store/scratch_file.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

namespace rdmascope {

/// Where compressed bytes are kept. Safe to read from several threads.
class BlobSource {
public:
    virtual ~BlobSource() = default;
    virtual std::string read(std::int64_t id, std::size_t offset, std::size_t length) const = 0;
    /// What messages about damage call it.
    virtual std::string name() const { return "The working copy"; }
};

struct Blob {
    std::shared_ptr<const BlobSource> source;
    std::int64_t id = 0;
    std::size_t size = 0;

    std::string bytes() const { return size == 0 ? std::string() : source->read(id, 0, size); }
    /// Decompresses it. Throws FileError if it is damaged.
    std::string expand() const;
    /// Throws the FileError that says that it is damaged, and how: "does not match its checksum".
    [[noreturn]] void fail(std::string_view how) const;
};

/// Takes the blobs of a case that is being made. Safe from several threads.
class BlobSpool : public BlobSource {
public:
    /// Returns the blob's id.
    virtual std::int64_t append(std::string_view bytes) = 0;
};

/// Keeps them in a temporary file.
class ScratchSpool : public BlobSpool {
public:
    std::int64_t append(std::string_view bytes) override;
    std::string read(std::int64_t id, std::size_t offset, std::size_t length) const override;

private:
    ScratchFile file_;
    std::atomic<std::int64_t> size_ = 0;
};

/// Puts the bytes in the spool, or keeps them in memory if there is none.
Blob keepBlob(std::string bytes, const std::shared_ptr<BlobSpool>& spool);

} // namespace rdmascope
