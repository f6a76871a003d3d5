#pragma once

#include "model/store/case.h"
#include "model/store/table_writer.h"

namespace rdmascope {

/// The tables that are being written, and their strings.
class Tables {
public:
    explicit Tables(std::shared_ptr<BlobSpool> spool) : spool_(std::move(spool)) {}

    template <class Row> TableWriter<Row> writer() {
        return TableWriter<Row>(storage_.try_emplace(&Row::schema(), Row::schema(), spool_).first->second);
    }
    Text intern(std::string_view text) { return texts_.intern(text); }
    std::string_view text(Text text) const { return texts_[text]; }

    /// Packs old blocks. It ends the life of references to rows, so it is called between batches of events.
    void settle() {
        for (auto& [schema, storage] : storage_)
            storage.settle();
    }
    void snapshotInto(Case& trace) const {
        trace.setTexts(texts_);
        for (const auto& [schema, storage] : storage_)
            trace.setTable(*schema, storage.snapshot());
    }
    void finishInto(Case& trace) {
        trace.setTexts(texts_);
        for (auto& [schema, storage] : storage_)
            trace.setTable(*schema, storage.finish());
    }

private:
    std::shared_ptr<BlobSpool> spool_;
    TextPool texts_;
    std::map<const TableSchema*, TableStorage> storage_;
};

} // namespace rdmascope
