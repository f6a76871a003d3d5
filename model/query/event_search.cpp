#include "model/query/event_search.h"

#include "model/events/format.h"
#include "model/query/printed_word.h"
#include "model/store/event_reader.h"

#include <re2/re2.h>

namespace rdmascope {
namespace {

using PayloadTest = std::function<bool(Key<EventRow>, EventReader&)>;

/// Puts to each event the test of its type. Types without one are skipped with their payloads unread.
BlockTest byEventType(const Case& trace,
                      const std::function<PayloadTest(const EventTypeRow&, Key<EventTypeRow>)>& testOf) {
    std::vector<PayloadTest> tests;
    for (const EventTypeRow& type : trace.eventTypes())
        tests.push_back(testOf(type, Key<EventTypeRow>(std::ssize(tests) + 1)));
    if (std::ranges::count(tests, true, [](const PayloadTest& test) { return bool(test); }) == 0)
        return nullptr;
    return [tests = std::move(tests), reader = EventReader(trace)](const AnyBlock& any, const Places& places,
                                                                   Marks& marks) mutable {
        const Block<EventRow> block(any);
        const auto types = block.column(&EventRow::type);
        for (const std::size_t place : places) {
            const std::size_t type = types[place].index();
            if (!marks[place] && type < tests.size() && tests[type] && tests[type](block.key(place), reader))
                marks[place] = true;
        }
    };
}

RE2::Options byteOptions() {
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    return options;
}

/// Events stamped with a time as it is printed, on their own clock or on the first source's.
BlockTest stampTest(const Case& trace, Time stamp) {
    return [&trace, near = TimeRange{stamp - 500ns, stamp + 499ns}](const AnyBlock& any, const Places& places,
                                                                    Marks& marks) {
        const Block<EventRow> block(any);
        const auto times = block.column(&EventRow::time);
        const auto sources = block.column(&EventRow::source);
        for (const std::size_t place : places)
            if (times[place] &&
                (near.contains(times[place]) || near.contains(trace.shown(sources[place], times[place]))))
                marks[place] = true;
    };
}

} // namespace

BlockTest eventWordTest(const Case& trace, const FilterTerm& term) {
    const Number stamp = parseSeconds(term.value);
    if (stamp && term.value.find('.') == term.value.size() - 7)
        return stampTest(trace, Time(*stamp));
    // An id in bare hex is printed after 0x.
    const std::string otherForm = term.value.size() == 8 && term.number ? "0x" + term.value : "";
    const auto saysIt = [word = term.value, otherForm](std::string_view text) {
        return containsWord(text, word) || containsWord(text, otherForm);
    };
    return byEventType(trace, [&](const EventTypeRow& type, Key<EventTypeRow> key) -> PayloadTest {
        if (type.encoding != Encoding::Log && saysIt(trace.text(type.name)))
            return [](Key<EventRow>, EventReader&) { return true; };
        if (type.encoding != Encoding::Binary)
            return [saysIt](Key<EventRow> event, EventReader& reader) { return saysIt(reader.payload(event)); };
        return [saysIt, word = PrintedWord(EventReader(trace).type(key), term.value)](Key<EventRow> event,
                                                                                      EventReader& reader) mutable {
            const auto printsIt = [&] { return saysIt(reader.text(event)); };
            return word.isIn(reader.payload(event), std::cref(printsIt));
        };
    });
}

BlockTest eventFieldTest(const Case& trace, const FieldSpec& field, const FilterTerm& term) {
    const EventReader types(trace);
    return byEventType(trace, [&](const EventTypeRow& type, Key<EventTypeRow> key) -> PayloadTest {
        const Field resolved(types.type(key), field);
        if (type.encoding == Encoding::Binary && !resolved.layout())
            return nullptr;
        return [resolved, term](Key<EventRow> event, EventReader& reader) {
            return term.isId(resolved.number(reader.payload(event)));
        };
    });
}

BlockTest eventPatternTest(const Case& trace, const std::string& pattern) {
    const auto compiled = std::make_shared<RE2>(pattern, byteOptions());
    if (!compiled->ok())
        throw std::invalid_argument(patternProblem(pattern));
    return byEventType(trace, [&](const EventTypeRow& type, Key<EventTypeRow>) -> PayloadTest {
        const std::string prefix = type.encoding == Encoding::Log ? "" : std::string(trace.text(type.name)) + ": ";
        return [compiled, prefix](Key<EventRow> event, EventReader& reader) {
            return RE2::PartialMatch(prefix + reader.text(event), *compiled);
        };
    });
}

std::string patternProblem(const std::string& pattern) {
    const RE2 compiled(pattern, byteOptions());
    return compiled.ok() ? "" : "The regular expression is not valid: " + compiled.error() + '.';
}

} // namespace rdmascope
