#include "model/findings/rule_list.h"

#include "model/findings/rules/tid_rdma.h"

namespace rdmascope {

void runRules(Diagnosis& diagnosis) {
    findTidFaults(diagnosis);
}

} // namespace rdmascope
