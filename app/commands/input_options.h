#pragma once

#include "app/commands/command_line.h"
#include "app/import/import_job.h"

namespace rdmascope {

/// `INPUT...` and `--offset`, as most commands take them.
struct InputOptions {
    std::vector<std::string> paths;
    std::vector<std::string> offsets;

    void addTo(Command& command, Need need = Need::Required);
    /// Throws UsageError for an offset that is malformed or names no input.
    std::vector<Input> inputs() const;
    /// Imports them, with progress on a terminal and the inputs' warnings on standard error.
    Case load(std::shared_ptr<BlobSpool> spool = nullptr) const;
    /// The same, with a warning if the range misses the trace.
    Case loadFor(TimeRange range) const;
};

} // namespace rdmascope
