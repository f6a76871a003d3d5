#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Event formats come from the file, and libtraceevent's parser was written for the kernel's own:
// bad ones make it overflow the stack, free twice or divide by zero. It gets only what has passed here.
namespace rdmascope {

using FieldSizes = std::map<std::string, std::uint32_t, std::less<>>;

/// A `format` file of tracefs whose name and field list are well formed.
struct FormatParts {
    std::string name;
    std::string fieldLines;
    FieldSizes fieldSizes;
    std::string printExpression; ///< What follows `print fmt: `, with each `sizeof` worked out; not yet checked.

    std::string text(std::size_t id, std::string_view printed) const;
};

std::optional<FormatParts> splitFormat(std::string_view format, int longSize);

/// Which arguments of a printf format are `*` widths, counted from 0. Nothing if it is not safe to give to printf.
std::optional<std::vector<std::size_t>> widthArguments(std::string_view printfFormat);

} // namespace rdmascope
