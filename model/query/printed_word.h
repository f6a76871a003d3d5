#pragma once

#include "model/events/field.h"

#include <absl/container/flat_hash_map.h>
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
    bool mayPrintWordsNumber(std::string_view payload) const;
    /// False if a field does not lie within the payload.
    bool describeWording(std::string_view payload);

    /// The low halves of what the word's numbers may stand for.
    std::vector<std::uint32_t> wordsNumbers_;
    bool hasWholeEnds_;
    bool printsRawBytes_;
    std::vector<Field> numberFields_;
    std::vector<Field> wordingFields_;
    std::string wording_;
    absl::flat_hash_map<std::string, bool> verdicts_;
};

} // namespace rdmascope
