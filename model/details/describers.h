#pragma once

#include "model/details/sheet.h"
#include "model/figures/figures.h"
#include "model/logs/rows.h"

// One function for each kind of object. details.cpp lists them.

namespace rdmascope {

struct Finding;

void describeEvent(Sheet& sheet, Key<EventRow> key);
void describeStatusRow(Sheet& sheet, Key<StatusRow> key);
void describeIncident(Sheet& sheet, Key<Incident> key);
void describeLogIncident(Sheet& sheet, Key<LogIncident> key);
void describeSource(Sheet& sheet, Key<Source> key);
void describeGap(Sheet& sheet, Key<Gap> key);
void describeCq(Sheet& sheet, Key<Cq> key);
void describePoll(Sheet& sheet, Key<CqPoll> key);
void describeRequest(Sheet& sheet, Key<WorkRequest> key);
void describeMr(Sheet& sheet, Key<Mr> key);
void describeMrUse(Sheet& sheet, Key<MrUse> key);
void describeRpc(Sheet& sheet, Key<Rpc> key);
void describeAttempt(Sheet& sheet, Key<RpcAttempt> key);
void describeProcedure(Sheet& sheet, Key<ProcedureFigures> key);
void describeConnection(Sheet& sheet, Key<Connection> key);
void describeStep(Sheet& sheet, Key<ConnectionStep> key);
void describeFinding(Sheet& sheet, Key<Finding> key);

/// Lists the findings that point to an object.
void relateFindings(Sheet& sheet, ObjectRef object);

/// "completed in 2.50 ms", "RETRY_EXC_ERR after 3.816 s".
std::string requestInBrief(const WorkRequest& request);

} // namespace rdmascope
