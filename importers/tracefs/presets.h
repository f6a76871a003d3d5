#pragma once

#include "importers/tracefs/stream_messages.h"

#include <span>

namespace rdmascope {

struct Preset {
    std::string_view name;
    std::string_view answers;              ///< One line for a user who has to choose.
    std::vector<std::string_view> modules; ///< The kernel modules whose events it is about.
    std::vector<std::string_view> events;  ///< Lists of patterns, separated by spaces.
    std::vector<EventFilter> filters;      ///< Each applies to the matching events that have a `status` field.
};

std::span<const Preset> presets();
/// Null for an unknown name.
const Preset* presetNamed(std::string_view name);

/// Whether `system:name` matches `system`, `name` or `system:name`, with shell wildcards.
bool eventMatches(const std::string& pattern, const std::string& event);

/// The events, as `system:name`, that the request selects from those available, in their order.
std::vector<std::string> selectEvents(const CaptureRequest& request, const std::vector<std::string>& available);

} // namespace rdmascope
