#include "model/reports/anonymizer.h"

#include "model/events/format.h"
#include "model/query/source_name.h"

#include <algorithm>
#include <arpa/inet.h>
#include <cctype>
#include <re2/re2.h>
#include <set>
#include <utility>

namespace rdmascope {
namespace {

bool isInWord(std::string_view text, std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

/// Names that identify nobody, and that the report's own sentences use.
bool isCommonplace(std::string_view name) {
    constexpr std::string_view names[] = {"",     "-",     "(none)", "<idle>",    "<...>",  "client", "server",
                                          "host", "trace", "log",    "localhost", "kernel", "dmesg",  "Pasted text"};
    return std::ranges::find(names, name) != std::end(names);
}

/// The length and the bytes of an IPv6 address or GID at the start of the text. A port may follow after a colon.
std::pair<std::size_t, std::string> leadingIpv6(std::string_view text) {
    const std::string_view run = text.substr(0, text.find_first_not_of("0123456789abcdefABCDEF:."));
    for (const std::size_t length : {run.size(), run.find_last_not_of(".:") + 1, run.rfind(':')}) {
        std::string bytes(sizeof(in6_addr), '\0');
        if (length > 2 && length <= run.size() && !isInWord(text, length) &&
            inet_pton(AF_INET6, std::string(run.substr(0, length)).c_str(), bytes.data()) == 1)
            return {length, bytes};
    }
    return {};
}

/// Hex with or without 0x and leading zeros is one value.
std::string pointerValue(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of("0x"), text.size()));
    return std::string(text);
}

} // namespace

Anonymizer::Anonymizer(const Case& trace, const std::stop_token& stop) {
    const auto add = [](auto& patterns, Kind kind, const char* pattern) {
        patterns.emplace_back(kind, std::make_unique<RE2>(pattern, RE2::Latin1));
    };
    add(shapes_, Kind::Address, R"((\d{1,3}(?:\.\d{1,3}){3})\b)");
    add(shapes_, Kind::Address, R"((?i)([0-9a-f]{2}(?::[0-9a-f]{2}){5,}|[0-9a-f]{4}(?::[0-9a-f]{4}){3,})\b)");
    add(shapes_, Kind::Pointer, R"((?i)(0x[0-9a-f]{9,16}|[0-9a-f]{12,16}|\d{17,20})\b)");
    add(shapes_, Kind::Path, R"((/[^\s/"',;)\]][^\s"',;)\]]*[^\s"',;)\].:]))");
    add(shapes_, Kind::Host, R"(((?:iqn|nqn|eui)\.[^\s"',;)\]]*\w))");
    add(shapes_, Kind::Host,
        R"((?i)((?:[\w.+-]+@)?[a-z][\w-]*(?:(?:\.[\w-]+)+\.[a-z]{2,}|\.(?:com|org|net|edu|gov|io|local|lan|internal)))\b)");
    add(wordings_, Kind::Host,
        R"((?:\b(?:nfs|NFS|lockd): server |\b(?:host|hostname|server|servername)=|\\\\)([\w.-]*\w))");
    add(wordings_, Kind::Task, R"(\b(?:Comm: |comm[= ]"?|INFO: task )([^\s"]+?)(?::\d+)?(?:[\s"]|$))");
    add(wordings_, Kind::Task, R"((?:^|\s)([A-Za-z][\w.-]*)\[\d+\]:)");
    add(wordings_, Kind::Pointer, R"(\b(?:dma_addr|address|iova|ptr|cqe|frwr|wr_id)[= ](0x[0-9a-f]{6,}|\d{7,})\b)");

    for (std::int64_t key = 1; key <= trace.count<Source>(); ++key) {
        const Source& source = trace.source(Key<Source>(key));
        const std::string path(trace.text(source.path));
        const std::string_view file = fileName(trace, Key<Source>(key));
        for (const std::string_view spelling : {std::string_view(path), file})
            know(spelling, {Kind::Path, path});
        const std::string name = sourceName(trace, Key<Source>(key));
        // A file called hfi1.dat does not make a secret of the kernel's own word.
        const auto usesName = [&](const EventTypeRow& type) {
            return trace.text(type.name).find(name) != std::string_view::npos;
        };
        if (file.starts_with(name) && std::ranges::none_of(trace.eventTypes(), usesName))
            know(name, {Kind::Path, path});
    }
    const auto knowHost = [&](Text name) {
        const std::string_view host = trace.text(name);
        const bool isDomain = !host.empty() && std::isalpha(static_cast<unsigned char>(host[0])) != 0;
        for (const std::string_view spelling : {host, isDomain ? host.substr(0, host.find('.')) : host}) {
            know(spelling, {Kind::Host, std::string(host)});
            for (const auto convert : {::toupper, ::tolower}) {
                std::string recased(spelling);
                for (char& letter : recased)
                    letter = static_cast<char>(convert(static_cast<unsigned char>(letter)));
                know(recased, {Kind::Host, std::string(host)});
            }
        }
    };
    for (const Source& source : trace.sources())
        knowHost(source.hostname);
    for (const EventTypeRow& type : trace.eventTypes())
        if (type.encoding == Encoding::Log)
            knowHost(type.instance);

    std::set<Text> tasks;
    Text last;
    const auto noteTask = [&](Key<EventRow>, const EventRow& event) {
        if (std::exchange(last, event.comm) != event.comm)
            tasks.insert(event.comm);
    };
    trace.scan({.stop = stop}, noteTask, &EventRow::comm);
    for (const Text task : tasks)
        know(trace.text(task), {Kind::Task, printable(trace.text(task))});
}

Anonymizer::~Anonymizer() = default;

void Anonymizer::know(std::string_view name, Secret secret) {
    if (isCommonplace(name))
        return;
    const std::string spelling = printable(name);
    longestKnown_ = std::max(longestKnown_, spelling.size());
    known_.try_emplace(spelling, std::move(secret));
}

void Anonymizer::learnFrom(std::string_view text) {
    for (const auto& [kind, wording] : wordings_) {
        re2::StringPiece rest(text.data(), text.size());
        for (std::string name; RE2::FindAndConsume(&rest, *wording, &name);)
            if (shapeAt(name, 0).length < name.size())
                know(name, {kind, name});
    }
}

Anonymizer::Match Anonymizer::knownAt(std::string_view text, std::size_t at, Voice voice) const {
    for (std::size_t length = std::min(longestKnown_, text.size() - at); length > 0; --length) {
        const std::size_t end = at + length;
        if (isInWord(text, end - 1) && isInWord(text, end))
            continue;
        const auto found = known_.find(text.substr(at, length));
        if (found == known_.end())
            continue;
        const bool hasPid = end + 1 < text.size() && text[end] == '-' && text[end + 1] >= '0' && text[end + 1] <= '9';
        // The `rpc` of rpc_task_end is no task.
        const bool isInIdentifier = (at > 0 && text[at - 1] == '_') || (end < text.size() && text[end] == '_');
        if (found->second.kind != Kind::Task || hasPid || (voice == Voice::Foreign && !isInIdentifier))
            return {length, found->second};
    }
    return {};
}

Anonymizer::Match Anonymizer::shapeAt(std::string_view text, std::size_t at) const {
    const std::string_view rest = text.substr(at);
    auto [ipv6Length, bytes] = leadingIpv6(rest);
    Match longest{ipv6Length, {Kind::Address, std::move(bytes)}};
    for (const auto& [kind, shape] : shapes_) {
        // A slash after a word, as in "send/recv", begins no path.
        if (kind == Kind::Path && at > 0 && std::string_view(" =:\"'([").find(text[at - 1]) == std::string_view::npos)
            continue;
        re2::StringPiece piece(rest.data(), rest.size());
        if (std::string value; RE2::Consume(&piece, *shape, &value) && value.size() > longest.length)
            longest = {value.size(), {kind, kind == Kind::Pointer ? pointerValue(value) : value}};
    }
    return longest;
}

const std::string& Anonymizer::standInFor(const Secret& secret) {
    // Not "host1", which is what the SCSI layer calls an adapter.
    constexpr const char* words[] = {"machine", "address", "task", "path", "pointer"};
    auto& ofKind = standIns_[secret.kind];
    return ofKind.try_emplace(secret.value, words[static_cast<int>(secret.kind)] + std::to_string(ofKind.size() + 1))
        .first->second;
}

std::string Anonymizer::replaced(std::string_view text, Voice voice) {
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        Match match;
        // Our advice names the kernel's own files.
        const bool isKernelPath =
            voice == Voice::Ours && (text.substr(at).starts_with("/proc/") || text.substr(at).starts_with("/sys/"));
        if (!isKernelPath && (!isInWord(text, at - 1) || !isInWord(text, at))) {
            match = knownAt(text, at, voice);
            if (Match shape = shapeAt(text, at); shape.length > match.length)
                match = std::move(shape);
        }
        if (match.length > 0)
            result += standInFor(match.secret);
        else
            result += text[at];
        at += std::max<std::size_t>(match.length, 1);
    }
    return result;
}

} // namespace rdmascope
