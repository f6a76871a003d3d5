#include "views/tables/table_rows.h"

#include <algorithm>

namespace rdmascope {

ListRows::ListRows(std::vector<TableLine> lines, const TableRequest& request, QString sql, Number total)
    : sql_(std::move(sql)), total_(total) {
    for (TableLine& line : lines) {
        if (line.depth == 0 || families_.empty()) {
            families_.push_back({std::move(line), {}});
        } else {
            families_.back().parent.expandable = true;
            families_.back().children.push_back(std::move(line));
        }
    }
    if (request.sortColumn < 0)
        return;
    const TableCell blank;
    const auto cellOf = [&](const Family& family) -> const TableCell& {
        return request.sortColumn < std::ssize(family.parent.cells) ? family.parent.cells[request.sortColumn] : blank;
    };
    std::ranges::stable_sort(families_, [&](const Family& one, const Family& other) {
        const TableCell& left = cellOf(request.descending ? other : one);
        const TableCell& right = cellOf(request.descending ? one : other);
        if (bool(left.sortKey) != bool(right.sortKey)) // The unknown come last either way.
            return bool(cellOf(one).sortKey);
        return left.sortKey ? left.sortKey < right.sortKey : left.text.compare(right.text, Qt::CaseInsensitive) < 0;
    });
}

std::optional<std::int64_t> ListRows::find(ObjectRef object) const {
    const auto isIt = [&](const TableLine& line) { return line.object == object; };
    auto found = std::ranges::find_if(families_, isIt, &Family::parent);
    if (found == families_.end())
        found = std::ranges::find_if(families_,
                                     [&](const Family& family) { return std::ranges::any_of(family.children, isIt); });
    return found == families_.end() ? std::nullopt : std::optional(found - families_.begin());
}

} // namespace rdmascope
