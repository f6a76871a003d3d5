#pragma once

#include "model/reports/report.h"
#include "model/store/case.h"

namespace re2 {
class RE2;
}

namespace rdmascope {

/// Replaces host names, addresses, task names, paths and pointers with machine1, address1, task1, path1 and pointer1.
/// The same value always gets the same stand-in. They are numbered as they are met, so nothing leads back from one.
class Anonymizer {
public:
    /// Takes the names of the case's files, hosts and tasks.
    explicit Anonymizer(const Case& trace, const std::stop_token& stop = {});
    ~Anonymizer();

    /// Takes the names that only a line's wording marks as such: "nfs: server birch not responding".
    void learnFrom(std::string_view text);
    /// In our own words a task's name counts only before its PID, or a task called `mount` would spoil them.
    std::string replaced(std::string_view text, Voice voice);

private:
    enum class Kind { Host, Address, Task, Path, Pointer };
    struct Secret {
        Kind kind = Kind::Host;
        std::string value; ///< The same for every spelling.
    };
    struct Match {
        std::size_t length = 0;
        Secret secret;
    };

    void know(std::string_view name, Secret secret);
    Match knownAt(std::string_view text, std::size_t at, Voice voice) const;
    Match shapeAt(std::string_view text, std::size_t at) const;
    const std::string& standInFor(const Secret& secret);

    std::map<std::string, Secret, std::less<>> known_;
    std::size_t longestKnown_ = 0;
    std::map<Kind, std::map<std::string, std::string>> standIns_;
    std::vector<std::pair<Kind, std::unique_ptr<re2::RE2>>> shapes_;
    std::vector<std::pair<Kind, std::unique_ptr<re2::RE2>>> wordings_;
};

} // namespace rdmascope
