#pragma once

#include "app/record/transport.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace rdmascope {

/// A temporary folder that stands for a host's /proc and /sys, and holds stand-ins for ssh, sudo and the helper.
/// Nothing that uses it reaches this machine's kernel.
class MadeUpHost {
public:
    MadeUpHost() {
        if (!mkdtemp(root_.data()))
            throw std::runtime_error("No temporary folder can be made.");
        write("/proc/mounts", "sysfs /sys sysfs rw 0 0\ntracefs /sys/kernel/tracing tracefs rw 0 0\n");
        write("/sys/kernel/tracing/instances/.keep", "");
    }
    MadeUpHost(const MadeUpHost&) = delete;
    MadeUpHost& operator=(const MadeUpHost&) = delete;
    ~MadeUpHost() { std::filesystem::remove_all(root_); }

    HostSystem system() const { return HostSystem(root_); }
    std::string path(const std::string& absolute) const { return root_ + absolute; }
    bool has(const std::string& absolute) const { return std::filesystem::exists(path(absolute)); }

    void write(const std::string& absolute, std::string_view text) const {
        std::filesystem::create_directories(std::filesystem::path(path(absolute)).parent_path());
        std::ofstream(path(absolute), std::ios::binary) << text;
    }
    std::string script(const std::string& absolute, const std::string& body) const {
        write(absolute, "#!/bin/sh\n" + body + "\n");
        std::filesystem::permissions(path(absolute), std::filesystem::perms::owner_all);
        return path(absolute);
    }

    /// A setup whose helper plays that file; endlessly at so many events a second, if that is given.
    RecorderSetup replaying(const std::string& file, const std::string& rate = {}) const {
        const std::string helper = script("/libexec/helper", "exec " + shellQuoted(RDMASCOPE_BIN_DIR "/replay_helper") +
                                                                 " " + shellQuoted(file) + " " + rate);
        return {system(), helper, {helper}, {}};
    }

private:
    std::string root_ = std::filesystem::temp_directory_path() / "rdmascope host's XXXXXX";
};

} // namespace rdmascope
