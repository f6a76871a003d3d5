#include "app/commands/commands.h"
#include "app/commands/input_options.h"
#include "model/sql/result_writer.h"

#include <fmt/format.h>

namespace rdmascope {

void addQueryCommand(CommandLine& commandLine) {
    struct Options {
        InputOptions inputs;
        std::string sql;
        std::string format = "table";
    };
    const auto options = std::make_shared<Options>();
    Command command = commandLine.add("query", "Run read-only SQL on the inputs");
    options->inputs.addTo(command);
    command.text("--sql", options->sql, "SQL", "One SELECT statement", Need::Required)
        .choice("--format", options->format, {"table", "csv", "json"}, "How to print the result; the default is table")
        .footer("To list the views:   --sql \"SELECT name FROM sqlite_schema\"\n"
                "and a view's columns: --sql \"PRAGMA table_info(work_requests)\"");
    command.run([options] {
        SqlSession session(options->inputs.load());
        const ResultFormat format = options->format == "csv"    ? ResultFormat::Csv
                                    : options->format == "json" ? ResultFormat::Json
                                                                : ResultFormat::Table;
        try {
            writeResult(session, options->sql, format, printResult);
        } catch (const SqlError& error) {
            throw UsageError(fmt::format("--sql: {}.", error.what()));
        }
        return ExitCode::Done;
    });
}

} // namespace rdmascope
