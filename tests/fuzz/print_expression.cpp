#include "model/events/event_printer.h"

#include <array>
#include <fmt/format.h>

namespace {

using namespace std::string_view_literals;

// Each `@` stands for another expression. The first ones end the recursion.
constexpr std::array forms{"0"sv,
                           "1"sv,
                           "4096"sv,
                           "NAME"sv,
                           "\"s\""sv,
                           "'c'"sv,
                           "REC->zero"sv,
                           "REC->big"sv,
                           "REC->list"sv,
                           "(REC)->big"sv,
                           "REC->word"sv,
                           "__get_str(word)"sv,
                           "__get_dynamic_array(word)"sv,
                           "__get_dynamic_array_len(word)"sv,
                           "__get_bitmask(word)"sv,
                           "__get_cpumask(word)"sv,
                           "__get_sockaddr(word)"sv,
                           "__get_rel_str(word)"sv,
                           "sizeof(int)"sv,
                           "sizeof(REC->big)"sv,
                           "sizeof(struct s *)"sv,
                           "(@)"sv,
                           "(@)"sv,
                           "(int)@"sv,
                           "(struct s *)@"sv,
                           "(u8 *)(@)"sv,
                           "-@"sv,
                           "~@"sv,
                           "!@"sv,
                           "+@"sv,
                           "@ / @"sv,
                           "@ / @"sv,
                           "@ % @"sv,
                           "@ * @"sv,
                           "@ + @"sv,
                           "@ - @"sv,
                           "@ << @"sv,
                           "@ >> @"sv,
                           "@ & @"sv,
                           "@ | @"sv,
                           "@ ^ @"sv,
                           "@ && @"sv,
                           "@ == @"sv,
                           "@ < @"sv,
                           "@ ? @ : @"sv,
                           "@[@]"sv,
                           "__builtin_expect(@, 0)"sv,
                           "__print_hex(@, @)"sv,
                           "__print_array(@, @, @)"sv,
                           "__print_symbolic(@, { @, @ })"sv,
                           "__print_flags(@, \"|\", { @, \"a\" }, { })"sv};
constexpr std::size_t leaves = 21;
constexpr std::array conversions{"%d", "%s", "%s", "%p", "%pS", "%pISpc", "%pI6c", "%pM", "%pU", "%*ph", "%*s", "%.*d"};

std::size_t takeChoice(std::string_view& choices, std::size_t options) {
    const std::size_t choice = choices.empty() ? 0 : static_cast<unsigned char>(choices.front()) % options;
    choices.remove_prefix(choices.empty() ? 0 : 1);
    return choice;
}

std::string takeExpression(std::string_view& choices, int depth) {
    std::string text;
    for (const char c : forms.at(takeChoice(choices, depth < 6 ? forms.size() : leaves)))
        text += c == '@' ? takeExpression(choices, depth + 1) : std::string(1, c);
    return text;
}

} // namespace

// The input chooses among the forms of a print expression, so that nearly every case gets past the grammar
// to libtraceevent, whose branches the fuzzer cannot see.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace rdmascope;
    std::string_view choices(data, size);
    const std::string_view conversion = conversions.at(takeChoice(choices, conversions.size()));
    std::string printed = fmt::format("\"{}\", {}", conversion, takeExpression(choices, 0));
    if (conversion.find('*') != std::string_view::npos)
        printed += ", " + takeExpression(choices, 0);
    const EventType type{.encoding = Encoding::Binary,
                         .format = "name: e\nID: 1\nformat:\n"
                                   "field:unsigned short common_type; offset:0; size:2;\n\n"
                                   "field:int zero; offset:4; size:4;\n"
                                   "field:long big; offset:8; size:8;\n"
                                   "field:u16 list[2]; offset:16; size:4;\n"
                                   "field:__data_loc char[] word; offset:20; size:4;\n\nprint fmt: " +
                                   printed};
    EventPrinter({}).print(type, "\1\0\0\0\0\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff\1\0\2\0\x18\0\4\0word"sv);
    return 0;
}
