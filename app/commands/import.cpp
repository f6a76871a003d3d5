#include "app/commands/commands.h"
#include "app/commands/input_options.h"
#include "model/store/case_file_writer.h"

namespace rdmascope {

void addImportCommand(CommandLine& commandLine) {
    struct Options {
        InputOptions inputs;
        std::string output;
    };
    const auto options = std::make_shared<Options>();
    Command command =
        commandLine.add("import", "Analyse the inputs into a .rdmadb, which opens at once and needs no other file");
    options->inputs.addTo(command);
    command.text("-o,--output", options->output, "OUT.rdmadb", "The file to write", Need::Required);
    command.run([options] {
        OutputFile out(options->output, options->inputs.paths);
        const auto writer = std::make_shared<CaseFileWriter>(out);
        writer->finish(options->inputs.load(writer));
        out.commit();
        return ExitCode::Done;
    });
}

} // namespace rdmascope
