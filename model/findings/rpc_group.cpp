#include "model/findings/rpc_group.h"

#include <algorithm>

namespace rdmascope {

Key<Rpc> RpcGroup::worst() const {
    return std::ranges::min(members_).second;
}

Duration RpcGroup::worstHarm() const {
    return -std::ranges::min(members_).first;
}

Draft& RpcGroup::raise(Diagnosis& diagnosis, Episodes& episodes, std::string_view rule, Severity severity) {
    const auto linked = members_.begin() + std::min<std::ptrdiff_t>(size(), FindingLink::mostKept);
    std::partial_sort(members_.begin(), linked, members_.end());
    const Rpc rpc = diagnosis.trace().row(members_.front().second);
    Draft& draft = diagnosis.raise(rule, severity, {rpc.source, rpc.start.valueOr(rpc.from), rpc.firstEvent});
    draft.count = draft.affectedRpcs = size();
    draft.connection = rpc.connection;
    for (const auto& [harm, key] : members_) {
        draft.link(Relation::Affected, key);
        episodes.explain(key);
    }
    return draft;
}

} // namespace rdmascope
