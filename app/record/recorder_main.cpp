#include "app/record/kernel_stream.h"
#include "app/record/record_command.h"

// rdmascope-record is one file, so with enough rights it is its own helper.
int main(int argumentCount, char** arguments) {
    using namespace rdmascope;
    const std::vector<std::string> words(arguments + 1, arguments + argumentCount);
    if (words == std::vector<std::string>{"--stream"})
        return serveKernelStream();
    RecorderSetup setup = RecorderSetup::installed();
    setup.direct = {"/proc/self/exe", "--stream"};
    return runRecordCommand(RecordProgram::Standalone, words, setup);
}
