#pragma once

#include "importers/tracefs/tracer.h"

namespace rdmascope {

/// The descriptors through which the helper meets the world.
struct StreamEnds {
    int requests = 0;
    int stream = 1;
    int interrupt = -1; ///< Becomes readable when a signal asks for the end.
};

/// Either end takes the other for gone after this long without a byte.
inline constexpr std::chrono::seconds longestSilence{60};

/// Reads one request and streams what it asks for, until the requests end, the reader goes away or a signal comes.
/// Returns whether the stream was complete.
bool serveStream(Tracer& tracer, const StreamEnds& ends, Duration patience = longestSilence);

} // namespace rdmascope
