#include "model/query/event_search.h"

#include "model/events/format.h"
#include "model/store/event_decoder.h"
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

RE2::Options byteOptions(bool caseSensitive) {
    RE2::Options options(RE2::Latin1);
    options.set_case_sensitive(caseSensitive);
    options.set_log_errors(false);
    return options;
}

/// Tells from a binary event's format and bytes that its text cannot hold a word.
class WordSieve {
public:
    explicit WordSieve(const FilterTerm& term) {
        // Letters that no number prints must come from the format, the payload or the kernel's strings.
        static const RE2 run("([A-Za-z]*[G-WYZg-wyz][A-Za-z]*)");
        re2::StringPiece rest(term.value);
        for (std::string letters; !term.number && RE2::FindAndConsume(&rest, run, &letters);)
            if (letters.size() > letters_.size())
                letters_ = letters;
        whole_ = std::make_shared<RE2>(letters_, byteOptions(false));
        const std::size_t half = letters_.size() / 2;
        halves_ = std::make_shared<RE2>(letters_.substr(0, half) + '|' + letters_.substr(half), byteOptions(false));
        if (term.number >= 0x10000 && term.number <= 0xffffffff &&
            (term.value.starts_with("0x") || !parseInteger(term.value)))
            id_ = static_cast<std::uint32_t>(*term.number);
    }

    /// Empty if every event of the type has to be printed.
    std::function<bool(std::string_view)> forType(const Case& trace, const EventTypeRow& type) const {
        static const RE2 computes(
            R"(REC->\w+\)*\s*(&[^&]|>>|<<|\|[^|]|[-+*/%^])|%[0-9]*\.?[0-9]*ph|__print_(hex|array))");
        static const RE2 gluesText(R"(%s[%A-Za-z]|[A-Za-z]%s|%c)");
        static const RE2 printsPointee(R"(%p[sSfFB]|field:(const )?char \*)");
        const std::string_view format = trace.text(type.format);
        const std::string_view printing = format.substr(std::min(format.find("print fmt:"), format.size()));
        if (id_ && !RE2::PartialMatch(printing, computes))
            return [id = *id_](std::string_view payload) { return holdsInteger(payload, id); };
        const auto& wanted = RE2::PartialMatch(printing, gluesText) ? halves_ : whole_;
        if (letters_.size() < 2 || RE2::PartialMatch(format, *wanted) ||
            (RE2::PartialMatch(format, printsPointee) && inKernelStrings(trace, type.source)))
            return nullptr;
        return [wanted](std::string_view payload) { return RE2::PartialMatch(payload, *wanted); };
    }

private:
    static bool holdsInteger(std::string_view payload, std::uint32_t value) {
        const auto holds = [&](std::uint32_t bits) {
            return memmem(payload.data(), payload.size(), &bits, sizeof bits) != nullptr;
        };
        return holds(value) || holds(__builtin_bswap32(value));
    }

    bool inKernelStrings(const Case& trace, Key<Source> source) const {
        const auto [known, isNew] = inKernelStrings_.try_emplace(source);
        if (isNew)
            known->second = RE2::PartialMatch(trace.attachment(symbolsAttachment(source)), *whole_) ||
                            RE2::PartialMatch(trace.attachment(printkAttachment(source)), *whole_);
        return known->second;
    }

    std::string letters_;
    std::shared_ptr<RE2> whole_;
    std::shared_ptr<RE2> halves_;
    std::optional<std::uint32_t> id_;
    mutable std::map<Key<Source>, bool> inKernelStrings_;
};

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
    const WordSieve sieve(term);
    return byEventType(trace, [&](const EventTypeRow& type, Key<EventTypeRow>) -> PayloadTest {
        if (type.encoding != Encoding::Log && saysIt(trace.text(type.name)))
            return [](Key<EventRow>, EventReader&) { return true; };
        if (type.encoding != Encoding::Binary)
            return [saysIt](Key<EventRow> event, EventReader& reader) { return saysIt(reader.payload(event)); };
        return [saysIt, mayHold = sieve.forType(trace, type)](Key<EventRow> event, EventReader& reader) {
            return (!mayHold || mayHold(reader.payload(event))) && saysIt(reader.text(event));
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
    const auto compiled = std::make_shared<RE2>(pattern, byteOptions(true));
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
    const RE2 compiled(pattern, byteOptions(true));
    return compiled.ok() ? "" : "The regular expression is not valid: " + compiled.error() + '.';
}

} // namespace rdmascope
