#pragma once

#include "model/analysis/tracker.h"
#include "model/rpcrdma/dialects.h"

namespace rdmascope {

/// A dialect resolved for one event type.
class StepDecoder {
public:
    StepDecoder() = default;
    StepDecoder(const Dialect& dialect, const EventType& type);

    /// False if the type lacks the fields that make it worth reading.
    bool isUseful() const { return start_.action != Action::TaskMentioned || !numbers_.empty(); }
    Step decode(const TrackedEvent& event, Tables& tables) const;

private:
    struct BoundText {
        Binding::Form form;
        Text Step::*member;
        Field field;
    };

    std::string_view symbol(const Field& field, std::string_view payload) const;
    void readProcedure(const Field& field, std::string_view payload, Step& step, Tables& tables) const;

    Step start_;
    std::vector<std::pair<Number Step::*, Field>> numbers_;
    std::vector<BoundText> texts_;
    std::string_view format_;
    Field port_;
    Field program_;
    Field version_;
};

} // namespace rdmascope
