#pragma once

#include <array>
#include <fmt/format.h>
#include <sys/wait.h>

namespace rdmascope {

struct ScriptResult {
    int exitCode = 0;
    std::string output;
};

/// Runs a shell script in an empty folder of its own, with the built programs on its path and no display.
/// `$data` is tests/data.
inline ScriptResult runScript(std::string_view script) {
    const std::string whole =
        fmt::format(R"(unset DISPLAY WAYLAND_DISPLAY; PATH='{}':$PATH data='{}' scratch=$(mktemp -d)
        trap 'rm -rf "$scratch"' EXIT; export XDG_CACHE_HOME=$scratch/cache XDG_CONFIG_HOME=$scratch/config
        mkdir "$scratch/work" && cd "$scratch/work" || exit 99
        {})",
                    RDMASCOPE_BIN_DIR, RDMASCOPE_TEST_DATA, script);
    std::FILE* pipe = popen(whole.c_str(), "r");
    ScriptResult result;
    std::array<char, 4096> buffer{};
    while (const std::size_t got = std::fread(buffer.data(), 1, buffer.size(), pipe))
        result.output.append(buffer.data(), got);
    const int status = pclose(pipe);
    result.exitCode = WEXITSTATUS(status);
    return result;
}

} // namespace rdmascope
