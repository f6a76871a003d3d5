#pragma once

#include "importers/logs/clean_line.h"
#include "importers/text/line_reader.h"

namespace rdmascope {

/// The lines of a text, cleaned and with any quoted-printable encoding undone.
class RepairedLines {
public:
    explicit RepairedLines(LineReader& reader) : reader_(reader) {}

    /// Null at the end. Valid until the next call.
    const RepairedLine* next();

private:
    bool endsInSoftBreak(const RepairedLine& line);
    void joinSoftBreaks();
    void decode();

    LineReader& reader_;
    RepairedLine line_;
    std::string scratch_;
    std::string peeked_;
    std::string joined_;
    std::string decoded_;
    bool isEncoded_ = false; ///< Whether the last line with an equals sign was quoted-printable.
};

} // namespace rdmascope
