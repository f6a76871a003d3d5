#pragma once

#include "model/sql/row_cursor.h"
#include "model/store/sqlite.h"

#include <set>

namespace rdmascope {

/// Shows a case's tables to SQLite as virtual tables, with times shifted onto the first source's clock.
class SqlTables {
public:
    explicit SqlTables(Case trace) : trace_(std::move(trace)) {}

    /// Also declares the function `field`. The database must be closed before this object ends.
    void declareIn(const Database& database, std::vector<const TableSchema*> views);

    const Case& trace() const { return trace_; }
    const TableSchema* view(std::string_view name) const;
    /// Works out a derived table's rows, the first time that they are needed.
    void prepare(const TableSchema& schema);
    /// Null until a column has been searched often enough, as in a join, to be worth sorting.
    const ColumnIndex* index(const TableSchema& schema, std::size_t cell);

    TimeRange range; ///< Rows with times are seen only if they overlap it.
    std::stop_token stop;
    /// What a callback threw. It cannot pass through SQLite's frames, so it waits here.
    std::exception_ptr failure;

private:
    struct Searched {
        int times = 0;
        std::optional<ColumnIndex> index;
    };

    Case trace_;
    std::vector<const TableSchema*> views_;
    std::set<const TableSchema*> prepared_;
    std::map<std::pair<const TableSchema*, std::size_t>, Searched> searched_;
};

} // namespace rdmascope
