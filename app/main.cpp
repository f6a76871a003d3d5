#include "app/commands/commands.h"
#include "app/commands/window.h"

int main(int argc, char** argv) {
    using namespace rdmascope;
    CommandLine commandLine;
    addImportCommand(commandLine);
    addQueryCommand(commandLine);
    addDecodeCommand(commandLine);
    addCacheCommand(commandLine);
#ifdef RDMASCOPE_WINDOW
    const auto handOver = [argv](const WindowOptions&) -> ExitCode { handOverToWindowProgram(argv); };
    addWindowCommands(commandLine, handOver, handOver);
#endif
    return commandLine.run(argc, argv);
}
