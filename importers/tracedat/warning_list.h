#pragma once

#include <string>
#include <vector>

namespace rdmascope {

/// Keeps the first warnings about a file and counts the rest, since a ruined file has one for each page.
class WarningList {
public:
    void add(std::string sentence) {
        constexpr std::size_t mostKept = 10;
        if (kept_.size() < mostKept)
            kept_.push_back(std::move(sentence));
        else
            ++unlisted_;
    }

    std::vector<std::string> sentences() const {
        std::vector<std::string> all = kept_;
        if (unlisted_ > 0)
            all.push_back("Further damage, not listed: " + std::to_string(unlisted_) + ".");
        return all;
    }

private:
    std::vector<std::string> kept_;
    std::size_t unlisted_ = 0;
};

} // namespace rdmascope
