#pragma once

#include "model/rpcrdma/phases.h"

namespace rdmascope {

struct PhaseMeaning {
    std::string_view brief; ///< Fits a cell: "server: doing the work".
    std::string_view full;  ///< Sentences that say where it begins and ends.
};
PhaseMeaning phaseMeaning(PhaseKind kind);

} // namespace rdmascope
