#include "tests/support/imported_trace.h"

#include "app/import/import_job.h"
#include "model/sql/sql_session.h"

#include <fmt/format.h>
#include <fstream>
#include <sstream>
#include <zstd.h>

namespace rdmascope {

std::string ImportedTrace::csv(std::string_view sql) const {
    std::string text;
    const auto addRow = [&](const std::vector<SqlValue>& row) {
        for (const SqlValue& value : row) {
            std::visit(
                [&]<class Value>(const Value& held) {
                    if constexpr (!std::is_same_v<Value, std::monostate>)
                        text += fmt::to_string(held);
                },
                value);
            text += ',';
        }
        text.back() = '\n';
        return true;
    };
    SqlSession(trace).run(sql, {{}, addRow});
    return text;
}

Number ImportedTrace::number(std::string_view sql) const {
    const std::string text = csv(sql);
    return text.find_first_of("-0123456789") == 0 ? Number(std::stoll(text)) : Number();
}

std::string dataPath(std::string_view name) {
    return fmt::format("{}/{}", RDMASCOPE_TEST_DATA, name);
}

std::string dataText(std::string_view name) {
    std::ifstream file(dataPath(name), std::ios::binary);
    if (!file)
        throw FileError(fmt::format("{} is missing.", dataPath(name)));
    std::string bytes = (std::ostringstream() << file.rdbuf()).str();
    if (!name.ends_with(".zst"))
        return bytes;
    constexpr unsigned long long largest = 16 << 20;
    std::string text(std::min(ZSTD_getFrameContentSize(bytes.data(), bytes.size()), largest), '\0');
    text.resize(ZSTD_decompress(text.data(), text.size(), bytes.data(), bytes.size()));
    return text;
}

ImportedTrace importTexts(const std::vector<std::string>& texts) {
    ImportRequest request{.useCache = false};
    for (const std::string& text : texts)
        request.inputs.push_back({fmt::format("text {}", request.inputs.size() + 1), {}, text});
    return {importCase(request)};
}

ImportedTrace importText(std::string_view text) {
    return importTexts({std::string(text)});
}

const ImportedTrace& importData(const std::vector<std::string>& names) {
    static std::map<std::vector<std::string>, ImportedTrace> imported;
    if (!imported.contains(names)) {
        ImportRequest request{.useCache = false};
        for (const std::string& name : names)
            request.inputs.push_back({dataPath(name)});
        imported.emplace(names, ImportedTrace{importCase(request)});
    }
    return imported.at(names);
}

} // namespace rdmascope
