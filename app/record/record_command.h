#pragma once

#include "app/record/transport.h"

namespace rdmascope {

enum class RecordProgram {
    Standalone, ///< rdmascope-record
    Subcommand, ///< rdmascope record, which also has --ssh
};

/// Parses what follows the command's name, records, and returns the exit code.
int runRecordCommand(RecordProgram program, const std::vector<std::string>& arguments, const RecorderSetup& setup);

} // namespace rdmascope
