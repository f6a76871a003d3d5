#include "model/details/phase_words.h"

namespace rdmascope {

PhaseMeaning phaseMeaning(PhaseKind kind) {
    using enum PhaseKind;
    switch (kind) {
    case Queue: return {"client: until it may be sent", "From the task's beginning to its first map or marshal."};
    case Marshal: return {"client: building the call", "The client builds the call, up to the post of its Send."};
    case WireAndServer: return {"from the Send to the reply", "From the post of the Send to the reply's arrival."};
    case Reconnect: return {"until the next attempt", "From an abandoned attempt to the next one."};
    case Invalidate:
        return {"client: closing its MRs", "From the reply's arrival to the completion of the last LocalInv."};
    case WakeAndDecode: return {"client: reading the reply", "The task wakes and decodes the reply, up to its end."};
    case ThreadWait:
        return {"server: until it is picked up", "From the call's arrival on the server until a thread decodes it."};
    case Pull:
        return {"server: reading client memory",
                "The server fetches the call's data, up to the last RDMA Read's completion."};
    case SecondWait:
        return {"server: until a thread goes on",
                "The call is whole on the server, its header decoded and any data pulled, and waits for a thread to "
                "go on with it. The first wait is \"waiting for a thread\"."};
    case Execute:
        return {"server: doing the work", "The server runs the procedure, up to the first Write or Send of its reply."};
    case PushAndReply:
        return {"server: sending the reply", "From the first Write or Send of the reply to the reply's completion."};
    case RequestInFlight:
        return {"from client to server", "From the post of the Send to the call's arrival on the server. It is known "
                                         "only to the error of the clock offset."};
    case ReplyInFlight:
        return {"from server to client", "From the post of the reply to its arrival on the client. It is known only "
                                         "to the error of the clock offset."};
    }
    return {};
}

} // namespace rdmascope
