#include "app/commands/commands.h"
#include "app/commands/input_options.h"
#include "model/compare/comparison.h"

namespace rdmascope {

void addCompareCommand(CommandLine& commandLine) {
    struct Options {
        std::string before;
        std::string after;
        bool json = false;
    };
    const auto options = std::make_shared<Options>();
    commandLine.add("compare", "Say what changed between two traces")
        .text("BEFORE", options->before, "", "The earlier trace, log or .rdmadb", Need::Required)
        .text("AFTER", options->after, "", "The later one", Need::Required)
        .flag("--json", options->json, "Print JSON, with the histograms")
        .footer("To compare several hosts' files at once, first import each set into a .rdmadb.")
        .run([options] {
            if (options->before == "-" && options->after == "-")
                throw UsageError("Standard input can be read only once.");
            const Case before = InputOptions{{options->before}}.load();
            const Comparison comparison = compareCases(before, InputOptions{{options->after}}.load());
            printResult(options->json ? comparisonAsJson(comparison) : comparisonAsText(comparison));
            return ExitCode::Done;
        });
}

} // namespace rdmascope
