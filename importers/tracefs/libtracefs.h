#pragma once

// libtracefs 1.6 passes an int for an enum in an inline function, which C++ refuses. We use no histograms, so the
// argument is dropped from that function's declaration and calls.
#define tracefs_hist_command(instance, histogram, command) tracefs_unused_hist_command(instance, histogram)
extern "C" {
#include <tracefs.h>
}
#undef tracefs_hist_command
