#pragma once

#include "model/events/field.h"

#include <absl/container/flat_hash_map.h>
#include <array>
#include <functional>

namespace rdmascope {

/// Finds a word in the printed text of one binary type's events, and prints few of them. Most fields print as a number
/// that stands alone. Unless the word has such a number in it, events that agree in the other fields agree in whether
/// they have the word.
class PrintedWord {
public:
    PrintedWord(const EventType& type, std::string_view word);

    /// `printsIt` prints the event and looks.
    bool isIn(std::string_view payload, const std::function<bool()>& printsIt);

private:
    using WordingRoom = std::array<char, 1024>;

    bool mayPrintWordsNumber(std::string_view payload) const;
    /// The payload's size and wording fields as one key. Empty if they do not lie within it, or do not fit the room.
    std::string_view wordingOf(std::string_view payload, WordingRoom& room) const;

    /// The low halves of what the word's numbers may stand for.
    std::vector<std::uint32_t> wordsNumbers_;
    bool mayReachIntoNumber_;
    bool printsRawBytes_;
    std::vector<Field> numberFields_;
    std::vector<Field> wordingFields_;
    absl::flat_hash_map<std::string, bool> verdicts_;
};

} // namespace rdmascope
