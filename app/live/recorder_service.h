#pragma once

#include "app/record/transport.h"
#include "views/capture/capture_service.h"

namespace rdmascope {

/// After so many, the views of a running capture start afresh.
inline constexpr std::int64_t mostEventsShownLive = 10'000'000;

/// The window's way to the recorder.
CaptureServicePointer makeRecorderService(RecorderSetup setup, std::int64_t mostLiveEvents = mostEventsShownLive);

} // namespace rdmascope
