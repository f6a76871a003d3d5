#pragma once

#include "importers/logs/record.h"

#include <functional>

namespace rdmascope {

/// Reads the JSON of `dmesg -J` and `journalctl -o json`. It goes line by line, so that line numbers are kept, times
/// stay exact and a document that is cut or pasted in part still gives its whole entries.
class JsonLog {
public:
    using Sink = std::function<void(const Record&)>;

    /// Returns false if the line is not part of such a document.
    bool add(std::string_view text, std::int64_t line, const Sink& sink);
    /// Gives the entry that is still open, if there is one.
    void close(const Sink& sink);

private:
    void setValue(std::string_view key, std::string_view value, std::int64_t line);

    struct Entry {
        std::optional<std::string> message;
        std::int64_t line = 0;
        Time kernelTime;
        Time journalTime;
        Time wall;
        std::string host;
        std::string tag;
    };

    Entry entry_;
    bool isInside_ = false;
};

} // namespace rdmascope
