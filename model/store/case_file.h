#pragma once

#include "model/store/case.h"
#include "model/store/output_file.h"

// The .rdmadb format, which docs/storage.md describes.
namespace rdmascope {

/// Whether these first bytes of a file are those of a SQLite database, ours or not.
bool looksLikeCaseFile(std::string_view head);

/// Writes the case with its attachments. The caller commits the output.
void writeCaseFile(const Case& trace, OutputFile& out, const std::stop_token& stop = {});

struct OpenedCase {
    Case trace;
    /// False if another release analysed it. Then only the tables of source_rows.h and the attachments are there.
    bool isCurrent = true;
};
/// Opens the file read-only and keeps it open. Messages call it `name`.
/// Throws FileError if it is damaged, of a newer format, or someone else's database.
OpenedCase openCaseFile(const std::string& path, const std::string& name);
/// The same for an open file, which the caller may then close.
OpenedCase openCaseFile(int descriptor, const std::string& name);

} // namespace rdmascope
