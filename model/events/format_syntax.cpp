#include "model/events/format_syntax.h"

#include "model/events/field.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <re2/re2.h>

namespace rdmascope {
namespace {

/// Five times the longest in Linux 6.12.
constexpr std::size_t longestFormat = 128 << 10;
constexpr std::size_t mostFields = 512;
/// A dynamic field has 16 bits each for its offset and length, so no record is longer.
constexpr std::uint32_t longestRecord = 1 << 16;

std::string_view declaredName(std::string_view declaration) {
    if (declaration.ends_with(']'))
        declaration = declaration.substr(0, declaration.find('['));
    return declaration.substr(declaration.find_last_of(" *") + 1);
}

/// Adds the line as the kernel writes it, less any `__attribute__`. False if it declares no field.
bool addFieldLine(std::string_view line, FormatParts& parts) {
    static const RE2 attribute(R"(__attribute__\(\([^;]*\)\) ?)", RE2::Latin1);
    static const RE2 field(R"(\s*field:\s?((?:[A-Za-z_]\w* +|\* *)+?[A-Za-z_]\w*(?:\[[\w ()+*/<>|&-]*\])?)"
                           R"(|__(?:data|rel)_loc (?:[A-Za-z_]\w* )*[A-Za-z_]\w*(?: ?\*)?\[\] [A-Za-z_]\w*);)"
                           R"(\s*offset:(\d{1,5});\s*size:(\d{1,5});(?:\s*signed:([01]);)?\s*)",
                           RE2::Latin1);
    std::string plain(line);
    RE2::GlobalReplace(&plain, attribute, "");
    std::string declaration;
    std::string isSigned;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    if (!RE2::FullMatch(plain, field, &declaration, &offset, &size, &isSigned) || offset + size > longestRecord ||
        declaration.starts_with('*'))
        return false;
    parts.fieldSizes.emplace(declaredName(declaration), size);
    parts.fieldLines += fmt::format("\tfield:{};\toffset:{};\tsize:{};\tsigned:{};\n", declaration, offset, size,
                                    isSigned == "1" ? 1 : 0);
    return true;
}

std::optional<std::uint32_t> sizeOf(std::string_view operand, const FieldSizes& fields, int longSize) {
    constexpr std::array<std::pair<std::string_view, std::uint32_t>, 9> types{{{"char", 1},
                                                                               {"u8", 1},
                                                                               {"short", 2},
                                                                               {"u16", 2},
                                                                               {"unsigned", 4},
                                                                               {"int", 4},
                                                                               {"u32", 4},
                                                                               {"long long", 8},
                                                                               {"u64", 8}}};
    if (constexpr std::string_view record = "REC->"; operand.starts_with(record)) {
        const auto field = fields.find(operand.substr(record.size()));
        return field == fields.end() ? std::nullopt : std::optional(field->second);
    }
    for (const std::string_view prefix : {"unsigned ", "__"})
        operand.remove_prefix(operand.starts_with(prefix) ? prefix.size() : 0);
    if (operand == "long" || operand.ends_with('*'))
        return longSize;
    for (const auto& [type, size] : types)
        if (operand == type)
            return size;
    return {};
}

/// libtraceevent 1.7 uses freed memory on any `sizeof`, and the kernel's own formats have them.
std::string withSizesWorkedOut(std::string_view expression, const FieldSizes& fields, int longSize) {
    constexpr std::string_view opening = "sizeof(";
    constexpr std::size_t longestOperand = 128;
    std::string result;
    for (bool quoted = false; !expression.empty();) {
        const std::size_t close = !quoted && expression.starts_with(opening)
                                      ? expression.substr(0, longestOperand).find(')')
                                      : std::string_view::npos;
        const auto size = close == std::string_view::npos
                              ? std::nullopt
                              : sizeOf(expression.substr(opening.size(), close - opening.size()), fields, longSize);
        const std::string_view taken = expression.substr(0, size ? close + 1 : expression.front() == '\\' ? 2 : 1);
        result += size ? std::to_string(*size) : std::string(taken);
        quoted = quoted != (taken == "\"");
        expression.remove_prefix(taken.size());
    }
    return result;
}

} // namespace

std::string FormatParts::text(std::size_t id, std::string_view printed) const {
    return fmt::format("name: {}\nID: {}\nformat:\n{}print fmt: {}\n", name, id, fieldLines, printed);
}

std::optional<FormatParts> splitFormat(std::string_view format, int longSize) {
    static const RE2 heading(R"(name: (\w{1,255})\nID: \d+\nformat:\n)", RE2::Latin1);
    constexpr std::string_view printLabel = "\nprint fmt: ";
    FormatParts parts;
    re2::StringPiece rest(format.data(), format.size());
    if (format.size() > longestFormat || !RE2::Consume(&rest, heading, &parts.name))
        return {};
    const std::string_view body(rest.data(), rest.size());
    const std::size_t printStart = body.find(printLabel);

    // A blank line ends the common fields, and another the event's own.
    const std::vector<std::string_view> lines = split(body.substr(0, printStart), '\n');
    int blankLines = 0;
    for (const std::string_view line : lines) {
        if (!line.empty() && (lines.size() > mostFields || blankLines >= 2 || !addFieldLine(line, parts)))
            return {};
        if (line.empty() && ++blankLines <= 2)
            parts.fieldLines += '\n';
    }
    parts.fieldLines.append(static_cast<std::size_t>(std::max(0, 2 - blankLines)), '\n');
    if (printStart != std::string_view::npos)
        parts.printExpression =
            withSizesWorkedOut(body.substr(printStart + printLabel.size()), parts.fieldSizes, longSize);
    // The library finds a record's format through this field.
    if (!parts.fieldLines.starts_with("\tfield:unsigned short common_type;\toffset:0;\tsize:2;"))
        return {};
    return parts;
}

std::optional<std::vector<std::size_t>> widthArguments(std::string_view printfFormat) {
    static const RE2 modifiers(R"([#0+-]{0,4}(?:\*|\d{0,3})(?:\.(?:\*|\d{0,3}))?(?:hh?|ll?|[LzZ])?)", RE2::Latin1);
    std::vector<std::size_t> widths;
    std::size_t argument = 0;
    for (std::size_t at = 0; at < printfFormat.size(); ++at) {
        const char next = printfFormat[at];
        if (next == '\\' && ++at == printfFormat.size())
            return {};
        if (next != '%')
            continue;
        const std::size_t end = printfFormat.find_first_not_of("#+-.*0123456789hlLzZ", at + 1);
        if (end == std::string_view::npos)
            return {};
        const std::string_view between = printfFormat.substr(at + 1, end - at - 1);
        const char conversion = printfFormat[end];
        const auto stars = std::ranges::count(between, '*');
        const bool isWide =
            (conversion == 's' || conversion == 'c') && between.find_first_of("hlLzZ") != std::string_view::npos;
        if (stars > 1 || isWide || !RE2::FullMatch({between.data(), between.size()}, modifiers))
            return {};
        if (stars > 0)
            widths.push_back(argument++);
        if (std::string_view("pcduixXos").find(conversion) != std::string_view::npos)
            ++argument;
        at = end;
    }
    return widths;
}

} // namespace rdmascope
