#pragma once

#include "model/store/case.h"

// How the list of a table's blocks, and the pool of strings, are written in a .rdmadb.
namespace rdmascope {

/// `store` keeps a blob in the file and returns its id.
std::string encodeBlockIndex(const StoredTable& table, const std::function<std::int64_t(const Blob&)>& store);
/// Cells that the schema has gained since are blank. Throws std::out_of_range if the bytes make no sense.
StoredTable decodeBlockIndex(std::string_view bytes, const TableSchema& schema,
                             const std::shared_ptr<const BlobSource>& blobs);
/// Throws std::out_of_range unless every key, string and enum value in the table refers to something.
void checkReferences(const Case& trace, const TableSchema& schema, const StoredTable& table,
                     const std::map<const TableSchema*, StoredTable>& others);

std::string encodeTexts(const TextPool& texts);
TextPool decodeTexts(std::string_view bytes);

} // namespace rdmascope
