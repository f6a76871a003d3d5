#pragma once

#include "model/store/case.h"

namespace rdmascope {

/// A place in a case that outlasts a new analysis or clock offset: it holds events and a source's own times,
/// never a derived key. With no member set, it is the case as a whole.
struct Anchor {
    Key<Source> source; ///< Whose clock `when` is on; none for the first source's.
    TimeRange when;     ///< A moment has both ends the same.
    std::string table;  ///< The item's SQL view, if the place is an item.
    Key<EventRow> event;
    std::string name; ///< What the item was called.

    bool operator==(const Anchor&) const = default;
};

Anchor anchorOf(const Case& trace, ObjectRef item);
/// None if the anchor is no item's, or if this analysis has no such item.
ObjectRef itemAt(const Case& trace, const Anchor& anchor);
/// On the first source's clock.
TimeRange shownTime(const Case& trace, const Anchor& anchor);

/// "87.437013 s", "83.600000 to 106.900000 s", "from 83.600000 s"; empty if neither end is known.
std::string rangeInWords(TimeRange range);
/// The item's name, "a moment", "a range" or "the whole case".
std::string subjectInWords(const Anchor& anchor);

} // namespace rdmascope
