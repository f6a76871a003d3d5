#include "importers/text/trace_parts.h"

#include "importers/text/scanner.h"

#include <utility>

namespace rdmascope {

void TraceParts::onHeader(std::string_view label) {
    // Every part costs one more reading of the file.
    constexpr std::size_t mostParts = 64;
    if (!label.empty() && parts_.size() < mostParts && std::ranges::find(parts_, label) == parts_.end())
        parts_.emplace_back(label);
}

/// Among several files, trace-cmd does not say whose an instance is, so it cannot be joined to any of them.
bool TraceParts::isPart(std::string_view label) const {
    return label.ends_with(".dat") || parts_.size() > 1 || std::ranges::find(parts_, label) != parts_.end();
}

std::string_view TraceParts::wantedPart() const {
    return !wanted_.empty() || parts_.empty() ? wanted_ : parts_.front();
}

bool TraceParts::isWanted(std::string_view label) const {
    if (parts_.empty())
        return true;
    const bool isListed = std::ranges::find(parts_, label) != parts_.end();
    return wantedPart() == (isListed ? label : std::string_view(parts_.front()));
}

std::optional<std::string_view> TraceParts::instanceOf(std::string_view label) {
    if (!carried_.empty()) {
        current_ = std::exchange(carried_, {});
        label = label.empty() ? current_ : label;
    }
    // `grep -n` puts a number where the label would be.
    if (std::ranges::all_of(label, scan::isDigit))
        label = {};
    const bool namesPart = !label.empty() && isPart(label);
    if (namesPart)
        onHeader(label);
    if (!isWanted(label))
        return {};
    return namesPart ? std::string_view() : label;
}

std::string TraceParts::part() const {
    return std::string(parts_.size() > 1 ? wantedPart() : std::string_view());
}

std::vector<std::string> TraceParts::otherParts() const {
    if (!wanted_.empty() || parts_.empty())
        return {};
    return {parts_.begin() + 1, parts_.end()};
}

} // namespace rdmascope
