#include "model/details/details.h"

#include "model/events/format.h"
#include "model/store/event_reader.h"

#include <fmt/format.h>

namespace rdmascope {
namespace {

std::string columnText(const Case& trace, ObjectRef object, const Column& column) {
    const Cell cell = column.cell ? trace.cell(*object.table, object.key, *column.cell) : object.key;
    if (column.compute) {
        const SqlValue value = column.compute(trace, cell);
        const auto* number = std::get_if<std::int64_t>(&value);
        const auto* text = std::get_if<std::string>(&value);
        return number ? std::to_string(*number) : text ? printable(*text) : "";
    }
    if (cell == nullCell)
        return {};
    switch (column.type.kind) {
    case ColumnKind::Time: return formatTime(Time(cell));
    case ColumnKind::Text: return printable(trace.text(Text(cell)));
    case ColumnKind::Enum: return std::string(column.type.labels[cell]);
    default: return std::to_string(cell);
    }
}

/// A row with no description of its own shows its columns.
Details describeColumns(const Case& trace, ObjectRef object) {
    Details details;
    details.title = fmt::format("{} {}", object.table->keyName, object.key);
    for (const Column& column : object.table->columns) {
        Fact fact{std::string(column.name), columnText(trace, object, column)};
        if (fact.value.empty())
            continue;
        if (column.type.target)
            fact.link.object = {column.type.target(), trace.cell(*object.table, object.key, *column.cell)};
        details.facts.push_back(std::move(fact));
    }
    return details;
}

Details describeEvent(const Case& trace, Key<EventRow> event) {
    Details details = describeColumns(trace, event);
    details.title = trace.text(trace.eventType(trace.get(event, &EventRow::type)).name);
    details.traceLines.push_back({"", printable(EventReader(trace).line(event)), event});
    return details;
}

} // namespace

Details describe(const Case& trace, ObjectRef object, TimeRange, Progress&) {
    if (const auto event = object.as<EventRow>())
        return describeEvent(trace, event);
    return describeColumns(trace, object);
}

std::vector<ObjectRef> relatives(const Case& trace, ObjectRef object, Progress&) {
    std::vector<ObjectRef> found;
    for (const Column& column : object.table->columns)
        if (column.type.target && column.cell != object.table->sourceCell)
            found.emplace_back(column.type.target(), trace.cell(*object.table, object.key, *column.cell));
    std::erase_if(found, [&](ObjectRef other) { return !trace.has(other); });
    return found;
}

} // namespace rdmascope
