#include "app/commands/commands.h"

int main(int argc, char** argv) {
    using namespace rdmascope;
    CommandLine commandLine;
    addImportCommand(commandLine);
    addQueryCommand(commandLine);
    addDecodeCommand(commandLine);
    addCacheCommand(commandLine);
    return commandLine.run(argc, argv);
}
