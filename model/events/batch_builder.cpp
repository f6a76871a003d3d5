#include "model/events/batch_builder.h"

namespace rdmascope {

BatchBuilder::BatchBuilder(Consumer consumer) : consumer_(std::move(consumer)) {}

TypeId BatchBuilder::addType(EventType type) {
    batch_.newTypes.push_back(std::move(type));
    return TypeId{types_++};
}

CommId BatchBuilder::comm(std::string_view name) {
    if (const auto known = comms_.find(name); known != comms_.end())
        return known->second;
    const CommId id{static_cast<std::uint32_t>(comms_.size())};
    comms_.emplace(name, id);
    batch_.newComms.emplace_back(name);
    return id;
}

void BatchBuilder::skipLine(std::int64_t line, std::string_view text) {
    constexpr std::size_t keptLength = 1000;
    if (batch_.skippedLines.size() >= batchEvents)
        flush();
    batch_.skippedLines.push_back({line, std::string(text.substr(0, keptLength))});
}

void BatchBuilder::flush() {
    EventBatch next;
    next.events.reserve(batchEvents);
    next.payloads.reserve(batch_.payloads.size() + batch_.payloads.size() / 8);
    std::swap(next, batch_);
    consumer_(std::move(next), progress_);
}

} // namespace rdmascope
