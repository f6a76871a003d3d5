#pragma once

#include "app/record/transport.h"

// Recording as a user sees it in a terminal. Both return the exit code.
namespace rdmascope {

/// Unless `mayCopy`, it asks before copying the recorder to a host.
int recordInTerminal(const RecordOptions& options, const RecorderSetup& setup, bool mayCopy);
int checkInTerminal(const RecordOptions& options, const RecorderSetup& setup);

} // namespace rdmascope
