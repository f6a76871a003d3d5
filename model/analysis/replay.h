#pragma once

#include "model/analysis/analysis.h"

namespace rdmascope {

/// Adds a case's sources to an analysis, as if their files were read again. In a new analysis the events keep
/// their keys. An offset moves them all by hand. `onProgress` gets the share done, and may throw to stop.
void replay(const Case& trace, Number offset, Analysis& into, const std::function<void(double)>& onProgress);

/// Copies the attachments whose names start with `user/`, such as notes.
void keepUserAttachments(const Case& from, Case& to);

} // namespace rdmascope
