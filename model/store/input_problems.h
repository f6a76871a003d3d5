#pragma once

#include "model/store/case.h"

namespace rdmascope {

/// One sentence, starting with the file's name, for each way in which an input was read only in part or cannot be
/// taken at face value: damage, lines not understood, a clock that counts ticks.
std::vector<std::string> inputProblems(const Case& trace);

} // namespace rdmascope
