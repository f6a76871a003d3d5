#pragma once

#include "model/sql/sql_session.h"

namespace rdmascope {

enum class ResultFormat { Table, Csv, Json };

/// Runs a query and gives its result to `write` in pieces. JSON is an array of objects, and NULL in CSV is empty.
void writeResult(SqlSession& session, std::string_view sql, ResultFormat format,
                 const std::function<void(std::string_view)>& write, const std::stop_token& stop = {});

/// A JSON string with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string jsonString(std::string_view text);

} // namespace rdmascope
