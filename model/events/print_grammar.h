#pragma once

#include "model/events/format_syntax.h"

namespace rdmascope {

/// Whether the text after `print fmt:` is a string and its arguments, in the part of C that libtraceevent
/// understands, and shallow enough for its recursion. Its parser does not survive all that is not.
bool hasPlainPrintExpression(const FormatParts& parts);

} // namespace rdmascope
