#pragma once

#include "model/findings/episodes.h"

namespace rdmascope {

/// The RPCs on one connection that meet one rule.
class RpcGroup {
public:
    /// `harm` ranks them.
    void add(Key<Rpc> rpc, Duration harm) { members_.emplace_back(-harm, rpc); }
    std::int64_t size() const { return std::ssize(members_); }
    Key<Rpc> worst() const;
    Duration worstHarm() const;

    /// Begins a finding at the worst RPC, links them all as affected, worst first, and marks them as explained.
    Draft& raise(Diagnosis& diagnosis, Episodes& episodes, std::string_view rule, Severity severity);

private:
    std::vector<std::pair<Duration, Key<Rpc>>> members_;
};

/// By source and connection, which may be unknown.
using RpcGroups = std::map<std::pair<Key<Source>, Key<Connection>>, RpcGroup>;

} // namespace rdmascope
