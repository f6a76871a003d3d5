#include "app/record/stop_signals.h"
#include "importers/tracefs/stream_server.h"
#include "tests/record/replay/replay_tracer.h"

#include <cstdio>

// The helper, with a recording in place of the kernel.
int main(int count, char** arguments) try {
    using namespace rdmascope;
    if (count != 2 && count != 3) {
        std::fputs("usage: replay_helper TRACE.dat [EVENTS_PER_SECOND, to repeat it without end]\n", stderr);
        return 2;
    }
    const Descriptor signals = catchStopSignals();
    ReplayTracer tracer(arguments[1],
                        count == 3 ? ReplayTracer::Pace{std::stod(arguments[2]), true} : ReplayTracer::Pace());
    return serveStream(tracer, {.interrupt = signals.get()}) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
