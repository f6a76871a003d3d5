#pragma once

#include "model/timeline/timeline.h"

namespace rdmascope {

/// How the user has arranged the lanes.
struct LaneOptions {
    std::map<GroupId, bool> folded; ///< Groups that are not listed are as they start.
    std::set<TrackId> pinned;
    std::set<TrackId> hidden;
    std::set<TrackId> expanded; ///< At full height; Receives as single bars.
    /// Every stack is high enough for its labels, even if the lanes then scroll.
    bool isTall = false;

    bool isFolded(const LaneGroup& group) const;
};

/// One horizontal band of the picture. It points into a Timeline.
struct Band {
    enum class Kind { Host, Heading, Lane };

    Kind kind = Kind::Lane;
    const LaneGroup* group = nullptr;
    const Lane* lane = nullptr;
    int top = 0;
    int height = 0;
    bool isFolded = false;
    bool isPinned = false;
    bool isExpanded = false;

    int bottom() const { return top + height; }
};

/// Pinned lanes come first and do not scroll. Heights do not depend on the range, so nothing jumps during a zoom.
class LaneLayout {
public:
    static constexpr int levelHeight = 17;
    static constexpr int lanePadding = 3;

    LaneLayout() = default;
    /// Lanes grow towards their full height if there is room.
    LaneLayout(const Timeline& timeline, const LaneOptions& options, int room);

    const std::vector<Band>& bands() const { return bands_; }
    int height() const { return bands_.empty() ? 0 : bands_.back().bottom(); }
    int pinnedHeight() const { return pinnedHeight_; }
    /// The band that draws a track: its lane, or its folded group's heading. Null if it is hidden.
    const Band* bandOf(const TrackId& track) const;
    /// The first band that stands for a connection, CQ or source.
    const Band* bandOf(ObjectRef object) const;

private:
    void addGroup(const Timeline& timeline, const LaneGroup& group, const LaneOptions& options);
    void shareOut(int room, bool isTall);

    std::vector<Band> bands_;
    std::map<TrackId, std::size_t> bandOfTrack_;
    int pinnedHeight_ = 0;
};

} // namespace rdmascope
