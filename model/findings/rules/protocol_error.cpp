#include "model/findings/phrases.h"
#include "model/findings/rules/rules.h"

#include <algorithm>

namespace rdmascope {
namespace {

struct Violation {
    std::string_view eventPrefix;
    std::string_view what;
    std::string_view advice;
};

constexpr std::string_view checkChunks =
    "Compare the size of the reply with the Write and Reply chunks that the client offered, and the number of segments "
    "with the server's limit. Both hosts' traces show them.";
constexpr std::string_view checkVersions =
    "Check which RPC-over-RDMA version the peer speaks; Linux has only version 1.";
constexpr std::string_view checkHeaders = "Note the peer's implementation and version, and capture the message on the "
                                          "wire: its transport header is malformed or was damaged.";

constexpr Violation violations[] = {
    {"xprtrdma_err_chunk", "the server could not use a call's chunks and answered ERR_CHUNK", checkChunks},
    {"xprtrdma_err_vers", "the server refused the protocol version with ERR_VERS", checkVersions},
    {"xprtrdma_err_", "the server answered with an error that the client does not know", checkVersions},
    {"xprtrdma_reply_vers", "a reply had the wrong protocol version", checkVersions},
    {"xprtrdma_reply_short", "a reply was too short to hold a transport header", checkHeaders},
    {"xprtrdma_reply_hdr", "a reply's transport header could not be decoded", checkHeaders},
    {"xprtrdma_reply_rqst", "a reply matched no outstanding call",
     "Look for that XID on the server: it may have answered twice, or answered a call from before the trace."},
    {"svcrdma_decode_badvers", "a call had the wrong protocol version", checkVersions},
    {"svcrdma_decode_short", "a call was too short to hold a transport header", checkHeaders},
    {"svcrdma_decode_parse", "a call's chunk lists could not be decoded", checkHeaders},
    {"svcrdma_decode_", "a call had a message type that the server does not accept", checkHeaders},
    {"svcrdma_err_vers", "the server refused a call's protocol version with ERR_VERS", checkVersions},
    {"svcrdma_err_chunk", "the server could not use a call's chunks and answered ERR_CHUNK", checkChunks},
    {"svcrdma_small_wrch", "a reply did not fit the chunk that the client offered", checkChunks},
    {"svcrdma_page_overrun", "a call's Read chunk was larger than the server accepts", checkChunks},
    {"", "a message broke the rules of RPC-over-RDMA",
     "Compare the chunk sizes with the size of the reply, and the protocol versions of the two ends."},
};

} // namespace

void findProtocolErrors(Diagnosis& diagnosis, Episodes& episodes) {
    const Case& trace = diagnosis.trace();
    for (Episode* episode : episodes.unraised({SymptomKind::ProtocolError})) {
        const Symptom& cause = episode->cause;
        const std::string_view event = eventNameOf(trace, cause.at.event);
        const Violation& violation = *std::ranges::find_if(
            violations, [&](const Violation& each) { return event.starts_with(each.eventPrefix); });
        const std::string where = whereabouts(trace, cause);
        Draft& draft = episodes.raise(*episode, "protocol-error");
        draft.title = capitalized(violation.what);
        draft.headline = headlineOf(trace, cause.at, violation.what, episode->count);
        draft.explanation =
            fmt::format("{}{}{}. The message was delivered, so the fabric is not the suspect: the two ends disagree.",
                        draft.title, howOften(episode->count), where.empty() ? "" : " on the connection" + where);
        draft.advice = violation.advice;
        draft.tell(StoryPart::Cause, cause.at,
                   cause.isLogged ? draft.title + "." : fmt::format("{} ({}).", draft.title, event), cause.row);
    }
}

} // namespace rdmascope
