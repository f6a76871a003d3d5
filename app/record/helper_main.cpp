#include "app/record/kernel_stream.h"

#include <cstdio>
#include <unistd.h>

// The only program that runs with raised rights. It takes no arguments, so a rule for sudo or polkit needs none.
int main(int argumentCount, char**) {
    if (argumentCount > 1 || isatty(STDOUT_FILENO)) {
        std::fputs("rdmascope-record-helper is started by rdmascope and rdmascope-record; use one of them.\n", stderr);
        return 2;
    }
    return rdmascope::serveKernelStream();
}
