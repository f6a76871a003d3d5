#include "model/store/sqlite.h"

#include "model/store/descriptor_database.h"

#include <cstring>
#include <sqlite3.h>

namespace rdmascope {

Database::Database(const std::string& path, int flags, const char* fileSystem) : handle_(nullptr, sqlite3_close_v2) {
    sqlite3* opened = nullptr;
    const int result = sqlite3_open_v2(path.c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, fileSystem);
    handle_.reset(opened);
    if (result != SQLITE_OK)
        throw SqlError(sqlite3_errstr(result));
}

void Database::execute(const std::string& sql) const {
    if (sqlite3_exec(get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
        throw SqlError(sqlite3_errmsg(get()));
}

Statement::Statement(const Database& database, std::string_view sql) : handle_(nullptr, sqlite3_finalize) {
    if (sql.empty())
        return;
    sqlite3_stmt* prepared = nullptr;
    const char* tail = nullptr;
    if (sqlite3_prepare_v2(database.get(), sql.data(), static_cast<int>(sql.size()), &prepared, &tail) != SQLITE_OK)
        throw SqlError(sqlite3_errmsg(database.get()));
    handle_.reset(prepared);
    rest_ = sql.substr(static_cast<std::size_t>(tail - sql.data()));
}

Statement& Statement::bind(int parameter, const SqlValue& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value))
        sqlite3_bind_int64(get(), parameter, *integer);
    else if (const auto* real = std::get_if<double>(&value))
        sqlite3_bind_double(get(), parameter, *real);
    else if (const auto* text = std::get_if<std::string>(&value))
        sqlite3_bind_text64(get(), parameter, text->data(), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    else
        sqlite3_bind_null(get(), parameter);
    return *this;
}

Statement& Statement::bindBlob(int parameter, std::string_view bytes) {
    sqlite3_bind_blob64(get(), parameter, bytes.data(), bytes.size(), SQLITE_STATIC);
    return *this;
}

bool Statement::step() {
    const int result = sqlite3_step(get());
    if (result == SQLITE_ROW)
        return true;
    if (result != SQLITE_DONE)
        throw SqlError(sqlite3_errmsg(sqlite3_db_handle(get())));
    sqlite3_reset(get());
    return false;
}

SqlValue Statement::value(int column) const {
    switch (sqlite3_column_type(get(), column)) {
    case SQLITE_NULL: return {};
    case SQLITE_INTEGER: return integer(column);
    case SQLITE_FLOAT: return sqlite3_column_double(get(), column);
    default: return text(column);
    }
}

std::int64_t Statement::integer(int column) const {
    return sqlite3_column_int64(get(), column);
}

std::string Statement::text(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(get(), column));
    return bytes ? std::string(bytes, static_cast<std::size_t>(sqlite3_column_bytes(get(), column))) : std::string();
}

DatabaseOutput::DatabaseOutput(OutputFile& out)
    : out_(out), scratch_(out.seekableDescriptor() ? nullptr : std::make_unique<ScratchFile>()),
      database_(openDatabaseIn(scratch_ ? scratch_->descriptor() : out.seekableDescriptor().value_or(-1),
                               SQLITE_OPEN_READWRITE)) {
    change([](const Database& database) {
        // Vacuuming gives back the room of what is deleted before the end.
        database.execute("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                         "PRAGMA secure_delete = OFF; PRAGMA auto_vacuum = FULL; BEGIN EXCLUSIVE");
    });
}

void DatabaseOutput::change(const std::function<void(const Database&)>& work) const {
    // Without a journal, nothing can be trusted after a failed write, and another thread may come next.
    if (lastWriteError(database_) != 0)
        fail({});
    try {
        work(database_);
    } catch (const SqlError& error) {
        fail(error.what());
    }
}

void DatabaseOutput::fail(std::string_view cause) const {
    if (const int error = lastWriteError(database_))
        cause = std::strerror(error);
    if (scratch_)
        scratch_->fail(cause);
    out_.fail(cause);
}

void DatabaseOutput::finish() const {
    change([](const Database& database) { database.execute("COMMIT"); });
    constexpr std::int64_t piece = 1 << 20;
    for (std::int64_t offset = 0; scratch_; offset += piece) {
        const std::string bytes = scratch_->read(offset, piece);
        if (bytes.empty())
            return;
        out_.write(bytes);
    }
}

} // namespace rdmascope
