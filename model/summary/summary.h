#pragma once

#include "model/store/case.h"

// What `rdmascope summary` prints. docs/findings.md lists the JSON keys.
namespace rdmascope {

/// For a terminal: sentences are wrapped at `width`, and all text is made printable().
std::string summaryText(const Case& trace, std::size_t width);
std::string summaryJson(const Case& trace);

} // namespace rdmascope
