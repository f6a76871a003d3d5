#pragma once

#include "views/frame/main_window.h"

namespace rdmascope {

/// The window with all its views and commands.
std::unique_ptr<MainWindow> assembleWindow(Theme& theme, QSettings& settings);

} // namespace rdmascope
