#pragma once

#include <memory>

class QApplication;

namespace rdmascope {

enum class Screen { Real, Offscreen };

/// Qt's application object, which must outlive every widget. Throws FileError if a real screen is not to be had.
std::unique_ptr<QApplication> makeApplication(Screen screen);

} // namespace rdmascope
