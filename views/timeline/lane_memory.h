#pragma once

#include "views/timeline/lane_layout.h"

#include <QSettings>

namespace rdmascope {

/// Keeps in the settings how the lanes of the last few cases were arranged. One serves one case as it grows.
class LaneMemory {
public:
    /// For each snapshot. Once its sources are those of a remembered case, the lanes are arranged as they were then,
    /// except that a lane with a finding does not stay hidden. Returns how many came back for that reason.
    std::int64_t recall(QSettings& settings, const Case& trace, const Timeline& timeline, LaneOptions& lanes);
    void keep(QSettings& settings, const LaneOptions& lanes) const;

    /// This one choice holds for all cases.
    static bool isTall(const QSettings& settings);

private:
    QString case_;
    bool isComplete_ = false;
    /// Hidden at an earlier opening, as against just now and knowingly.
    std::set<TrackId> hiddenEarlier_;
};

} // namespace rdmascope
