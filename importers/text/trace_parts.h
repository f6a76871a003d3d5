#pragma once

#include "model/events/batch_builder.h"

namespace rdmascope {

/// Sorts out the labels of `trace-cmd report`: an input file is a part of its own, an instance is not.
class TraceParts {
public:
    /// The first part is read if none is `wanted`.
    explicit TraceParts(std::string wanted) : wanted_(std::move(wanted)) {}

    /// The header names each input file.
    void onHeader(std::string_view label);
    /// trace-cmd puts the label on a marker of lost events, and leaves it off the event that follows.
    void onMarker(std::string_view label) { carried_ = label; }
    /// The instance of an event with this label, or nothing if the event belongs to another part.
    std::optional<std::string_view> instanceOf(std::string_view label);
    bool isWanted(std::string_view label) const;

    /// Empty unless the text has several parts.
    std::string part() const;
    std::vector<std::string> otherParts() const;

private:
    bool isPart(std::string_view label) const;
    std::string_view wantedPart() const;

    std::string wanted_;
    std::vector<std::string> parts_;
    std::string carried_;
    std::string current_;
};

} // namespace rdmascope
