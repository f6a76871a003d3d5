#include "views/tables/outline.h"

namespace rdmascope {

std::int64_t Outline::size() const {
    return rows_ ? indexOf(rows_->size()) : 0;
}

std::int64_t Outline::indexOf(std::int64_t position) const {
    std::int64_t index = position;
    for (const auto& [parent, lines] : children_)
        index += parent < position ? std::ssize(*lines) : 0;
    return index;
}

std::int64_t Outline::positionOf(std::int64_t index) const {
    for (const auto& [parent, lines] : children_)
        if (index > parent)
            index = std::max(parent, index - std::ssize(*lines));
    return index;
}

TableLine Outline::line(std::int64_t index) const {
    const std::int64_t position = positionOf(index);
    const std::int64_t child = index - indexOf(position);
    return child == 0 ? rows_->line(position) : (*children_.at(position))[child - 1];
}

std::optional<std::int64_t> Outline::find(ObjectRef object) const {
    if (!rows_ || !object)
        return std::nullopt;
    const auto position = rows_->find(object);
    if (position && (!expanded(*position) || rows_->line(*position).object == object))
        return indexOf(*position);
    for (const auto& [parent, lines] : children_)
        if (const auto found = std::ranges::find(*lines, object, &TableLine::object); found != lines->end())
            return indexOf(parent) + 1 + (found - lines->begin());
    return position ? std::optional(indexOf(*position)) : std::nullopt;
}

void Outline::expand(std::int64_t position, std::vector<TableLine> children) {
    for (TableLine& child : children) {
        child.depth = std::max(child.depth, 1);
        child.expandable = false;
    }
    children_[position] = std::make_shared<const std::vector<TableLine>>(std::move(children));
}

} // namespace rdmascope
