#pragma once

#include "model/store/sqlite.h"

// SQLite opens files by name, and ours have none while they are written. Through a descriptor it also takes no lock
// and makes no file beside the database.
namespace rdmascope {

/// Keeps a descriptor of its own. The flags are those of sqlite3_open_v2. No one else may change the file meanwhile.
Database openDatabaseIn(int descriptor, int flags);

/// The errno of such a database's last failed write; 0 if none has failed.
int lastWriteError(const Database& database);

} // namespace rdmascope
