#pragma once

#include "model/events/field.h"
#include "model/rpcrdma/step.h"

namespace rdmascope {

/// Which member of a Step a field fills.
struct Binding {
    enum class Form {
        Number,
        Text,
        Address,     ///< A socket address.
        HostAndPort, ///< Two strings, `addr` and `port`.
        Symbol,      ///< A number that the event's format gives a name.
        Procedure,   ///< Program, version and procedure, which text runs together as `nfsv3 READ`.
    };

    Form form = Form::Number;
    Number Step::*number = nullptr;
    Text Step::*text = nullptr;
    FieldSpec field;
};

/// How to read the events of some names. Kernel history lives in the table of these, and nowhere else.
struct Dialect {
    std::string_view names; ///< Separated by spaces. A trailing `*` matches any ending.
    Step start;
    std::vector<Binding> bindings;
};

/// Null for an event that says nothing about RPC-over-RDMA.
const Dialect* dialectOf(std::string_view eventName);

} // namespace rdmascope
