#include "app/window/run_window.h"
#include "app/window/write_report.h"

// rdmascope runs this program, with its own arguments, for the commands that need Qt.
int main(int argc, char** argv) {
    using namespace rdmascope;
    CommandLine commandLine;
    addWindowCommands(commandLine, showWindow, takeScreenshot);
    addReportCommand(commandLine, writeIllustratedReport);
    return commandLine.run(argc, argv);
}
