#pragma once

#include "model/store/case.h"

// What every test of meaning needs: a few trace lines or a recording in, rows out.
namespace rdmascope {

struct ImportedTrace {
    Case trace;

    /// The result's rows without headings or quoting: "10,unsignaled\n11,completed\n". NULL is empty.
    std::string csv(std::string_view sql) const;
    /// The first value of the result.
    Number number(std::string_view sql) const;
};

/// `name` is relative to tests/data.
std::string dataPath(std::string_view name);
/// The bytes of a file in tests/data, unpacked if it is zstd.
std::string dataText(std::string_view name);

/// One source for each text.
ImportedTrace importTexts(const std::vector<std::string>& texts);
ImportedTrace importText(std::string_view text);
/// Files in tests/data. The result is shared by the tests of one run.
const ImportedTrace& importData(const std::vector<std::string>& names);

} // namespace rdmascope
