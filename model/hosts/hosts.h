#pragma once

#include "model/store/case.h"

// The passes that relate sources to each other. docs/pairing.md gives the rules.
namespace rdmascope {

/// Finds the sources that come from one machine: two forms of a recording, two copies of a log, or a trace and its
/// kernel log.
void identifyHosts(Case& trace, const std::stop_token& stop);
/// Joins the two halves of each RPC by XID, and the two ends of each connection.
void joinHosts(Case& trace, const std::stop_token& stop);
/// Sets the offset of every source that was not aligned by hand.
void alignClocks(Case& trace, const std::stop_token& stop);

} // namespace rdmascope
