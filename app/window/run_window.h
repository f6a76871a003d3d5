#pragma once

#include "app/commands/window.h"

namespace rdmascope {

ExitCode showWindow(const WindowOptions& options);
ExitCode takeScreenshot(const WindowOptions& options);

} // namespace rdmascope
