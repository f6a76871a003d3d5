#include "app/record/stop_signals.h"

#include <csignal>
#include <sys/signalfd.h>

namespace rdmascope {

Descriptor catchStopSignals() {
    sigset_t stopping;
    sigemptyset(&stopping);
    for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU})
        sigaddset(&stopping, signal);
    // Under nohup the recording is to outlast the terminal.
    if (struct sigaction hangUp{}; sigaction(SIGHUP, nullptr, &hangUp) == 0 && hangUp.sa_handler != SIG_IGN)
        sigaddset(&stopping, SIGHUP);
    sigset_t blocked = stopping;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &blocked, nullptr);
    return Descriptor(signalfd(-1, &stopping, SFD_CLOEXEC | SFD_NONBLOCK));
}

} // namespace rdmascope
