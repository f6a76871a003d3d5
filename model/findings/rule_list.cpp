#include "model/findings/rule_list.h"

namespace rdmascope {

void runRules([[maybe_unused]] Diagnosis& diagnosis) {}

} // namespace rdmascope
