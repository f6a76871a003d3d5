#include "model/events/print_grammar.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

namespace rdmascope {
namespace {

using namespace std::string_view_literals;

/// Each operator in a chain costs the library a level of recursion, as each bracket does.
constexpr int deepestExpression = 256;
constexpr int mostArguments = 128;

// The longer ones come first, so that "<<" is not taken for "<".
constexpr std::array binaryOperators{"||"sv, "&&"sv, "=="sv, "!="sv, "<="sv, ">="sv, "<<"sv, ">>"sv, "|"sv,
                                     "&"sv,  "^"sv,  "<"sv,  ">"sv,  "+"sv,  "-"sv,  "*"sv,  "/"sv,  "%"sv};
constexpr std::array fieldFunctions{
    "__get_str"sv,           "__get_rel_str"sv,           "__get_bitmask"sv,           "__get_rel_bitmask"sv,
    "__get_cpumask"sv,       "__get_rel_cpumask"sv,       "__get_sockaddr"sv,          "__get_rel_sockaddr"sv,
    "__get_dynamic_array"sv, "__get_rel_dynamic_array"sv, "__get_dynamic_array_len"sv, "__get_rel_dynamic_array_len"sv};

bool isWordCharacter(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/// Each method takes what it names from the front of the text, and says whether it was there.
class PrintGrammar {
public:
    explicit PrintGrammar(const FormatParts& parts) : fields_(parts.fieldSizes), rest_(parts.printExpression) {
        rest_ = rest_.substr(0, rest_.find_last_not_of(" \n") + 1);
    }

    bool whole() {
        if (!strings())
            return false;
        for (int arguments = 1; take(","); ++arguments)
            if (arguments > mostArguments || !expression(0))
                return false;
        return rest_.empty();
    }

private:
    bool nextIs(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
        return rest_.starts_with(token);
    }

    bool take(std::string_view token) {
        const bool found = nextIs(token);
        rest_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    std::string_view word() {
        nextIs("");
        const std::string_view found(rest_.begin(), std::ranges::find_if_not(rest_, isWordCharacter));
        rest_.remove_prefix(found.size());
        return found;
    }

    bool quoted(std::string_view quote) {
        if (!take(quote))
            return false;
        for (std::size_t at = 0; at < rest_.size() && rest_[at] != '\0' && rest_[at] != '\xff'; ++at) {
            if (rest_[at] == quote.front()) {
                rest_.remove_prefix(at + 1);
                return true;
            }
            if (rest_[at] == '\\' && (++at == rest_.size() || rest_[at] == '\0' || rest_[at] == '\xff'))
                break;
        }
        return false;
    }

    bool strings() {
        int parts = 0;
        do
            if (++parts > deepestExpression || !quoted("\""))
                return false;
        while (nextIs("\""));
        return true;
    }

    bool binaryOperator() {
        return !nextIs("++") && !nextIs("--") && !nextIs("->") &&
               std::ranges::any_of(binaryOperators, [this](std::string_view token) { return take(token); });
    }

    bool nextDivides() { return nextIs("/") || nextIs("%"); }

    /// The library works out a division of two constants as it parses, without a look at the divisor. It also groups
    /// `8 / 2 / 4` from the right and `8 / (0 + x)` from the left, so only the nearest terms can be relied on.
    bool isSafeDivisor(std::string_view divisor) {
        const std::string text(divisor.substr(std::min(divisor.find_first_not_of("( "), divisor.size())));
        char* end = nullptr;
        const bool isNonzero = isWordCharacter(text[0]) && std::strtoull(text.c_str(), &end, 0) != 0 &&
                               std::strspn(end, "uUlL) ") == std::strlen(end) && !nextDivides() && !nextIs("*");
        return isNonzero || text.starts_with("REC->");
    }

    bool expression(int depth, bool followsColon = false) {
        bool isDivisor = false;
        bool dividendVaries = false;
        do {
            const std::string_view start = rest_;
            const int fieldsBefore = fieldsUsed_;
            if (!operand(++depth))
                return false;
            const std::string_view term = start.substr(0, start.size() - rest_.size());
            if (isDivisor && (inConstant_ || !(dividendVaries || isSafeDivisor(term))))
                return false;
            // The library follows a null pointer in `a ? b : c[0]`.
            if (std::exchange(followsColon, false) && term.ends_with(']'))
                return false;
            isDivisor = nextDivides();
            dividendVaries = fieldsUsed_ > fieldsBefore;
        } while (binaryOperator());
        return !take("?") || (expression(depth) && take(":") && expression(depth, true));
    }

    /// The library follows a null pointer for some fields that do not exist.
    bool fieldName() { return fields_.contains(word()); }

    bool fieldValue() {
        ++fieldsUsed_;
        return fieldName();
    }

    bool operand(int depth) {
        if (depth > deepestExpression || nextIs("--") || nextIs("++"))
            return false;
        if (take("-") || take("+") || take("!") || take("~"))
            return operand(depth + 1);
        if (nextIs("\""))
            return strings();
        if (nextIs("'"))
            return quoted("'");
        if (take("(REC)->"))
            return fieldName() && subscript();
        if (take("("))
            return afterParenthesis(depth + 1);
        const std::string_view name = word();
        if (name == "REC")
            return take("->") && fieldValue() && subscript();
        return !name.empty() &&
               (take("(") ? arguments(name, depth + 1) && take(")") && subscript() : !isReserved(name));
    }

    static bool isReserved(std::string_view name) { return name == "REC" || name == "sizeof"; }

    /// It does so too for some longer indexes, and for a second one.
    bool subscript() { return !take("[") || ((take("REC->") ? fieldName() : !word().empty()) && take("]")); }

    /// Words, then perhaps a star, up to the closing parenthesis.
    bool typeName() {
        const std::string_view start = rest_;
        int words = 0;
        for (std::string_view name = word(); !name.empty() && !isReserved(name); name = word())
            ++words;
        take("*");
        if (words > 0 && take(")") &&
            start.substr(0, start.size() - rest_.size()).find("REC") == std::string_view::npos)
            return true;
        rest_ = start;
        return false;
    }

    bool afterParenthesis(int depth) {
        if (!typeName())
            return expression(depth) && take(")") && subscript();
        const bool isCast = nextIs("(") || nextIs("\"") || nextIs("'") || nextIs("~") ||
                            (!rest_.empty() && isWordCharacter(rest_.front()));
        return !isCast || operand(depth);
    }

    bool expressions(int count, int depth) {
        return expression(depth) && (count == 1 || (take(",") && expressions(count - 1, depth)));
    }

    /// The `{ value, "name" }` pairs of __print_flags and __print_symbolic.
    bool namedValues(int depth) {
        if (inConstant_ || !nextIs(","))
            return false;
        inConstant_ = true;
        while (take(",") && !nextIs(")"))
            if (!take("{") || !(nextIs("}") || expressions(2, depth)) || !take("}"))
                return false;
        inConstant_ = false;
        return true;
    }

    bool arguments(std::string_view function, int depth) {
        if (function == "__print_symbolic")
            return expression(depth) && namedValues(depth);
        if (function == "__print_flags")
            return expression(depth) && take(",") && strings() && namedValues(depth);
        if (function == "__print_hex" || function == "__print_hex_str")
            return expressions(2, depth);
        if (function == "__builtin_expect")
            return expression(depth) && take(",") && (take("0") || take("1"));
        if (function == "__print_array")
            return expressions(3, depth);
        return std::ranges::count(fieldFunctions, function) > 0 && fieldValue();
    }

    const FieldSizes& fields_;
    std::string_view rest_;
    int fieldsUsed_ = 0;
    bool inConstant_ = false;
};

} // namespace

bool hasPlainPrintExpression(const FormatParts& parts) {
    return PrintGrammar(parts).whole();
}

} // namespace rdmascope
