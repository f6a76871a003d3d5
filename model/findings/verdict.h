#pragma once

#include "model/findings/rows.h"

namespace rdmascope {

/// The answer for a whole case.
struct Verdict {
    /// One or two sentences: what failed first, when, who suffered and whether it recovered; or "No problems found."
    std::string text;
    Severity severity = Severity::Info; ///< The worst finding's.
    Key<Finding> finding;               ///< The one that the text tells of, if any.
    bool isChecked = true;              ///< False if the inputs hold nothing that a check could pass or fail.
    std::int64_t errors = 0;
    std::int64_t warnings = 0;
    /// What the inputs give no means to check, a sentence each.
    std::vector<std::string> unchecked;
};

/// It reads only small tables.
Verdict verdictOf(const Case& trace);

} // namespace rdmascope
