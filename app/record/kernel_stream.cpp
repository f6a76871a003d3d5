#include "app/record/kernel_stream.h"

#include "app/record/stop_signals.h"
#include "importers/tracefs/kernel_tracer.h"
#include "importers/tracefs/stream_server.h"

#include <cstdio>
#include <sys/resource.h>
#include <unistd.h>

namespace rdmascope {

int serveKernelStream() {
    const Descriptor signals = catchStopSignals();
    // Each CPU takes a descriptor.
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    try {
        KernelTracer tracer;
        return serveStream(tracer, {STDIN_FILENO, STDOUT_FILENO, signals.get()}) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

} // namespace rdmascope
