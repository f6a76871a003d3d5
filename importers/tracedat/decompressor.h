#pragma once

#include "importers/input_file.h"

#include <memory>

struct ZSTD_DCtx_s;

namespace rdmascope {

/// Unpacks one file's sections and chunks, and holds the file to the limit on its decompression ratio.
class Decompressor {
public:
    /// Throws FileError unless the algorithm is "none", "zstd" or "zlib".
    Decompressor(const InputFile& file, std::string_view algorithm);

    /// How many bytes startsBlock() needs.
    static constexpr std::size_t signatureSize = 4;
    bool startsBlock(std::string_view bytes) const;

    /// Unpacks the bytes at a place in the file. False unless they fill `into` exactly.
    bool unpack(std::uint64_t offset, std::size_t packedSize, std::span<char> into);

private:
    const InputFile* file_;
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> zstd_; ///< Null for zlib.
    std::string packed_;
    std::uint64_t handledBytes_ = 0;
};

} // namespace rdmascope
