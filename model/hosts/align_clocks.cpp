#include "model/events/text_clocks.h"
#include "model/hosts/clock_fit.h"
#include "model/hosts/hosts.h"
#include "model/rpcrdma/rows.h"

namespace rdmascope {
namespace {

/// A call or a reply between two hosts, with each end on its own clock.
struct Message {
    Key<Source> sender;
    Key<Source> receiver;
    Time sent;
    Time received;
};

std::vector<Message> messagesBetweenHosts(const Case& trace, const std::stop_token& stop) {
    std::vector<Message> messages;
    const auto visit = [&](Key<Rpc>, const Rpc& call) {
        // It cannot be told which attempt of a repeated call the server saw.
        if (call.side != Side::Client || !call.peer || call.transmissions > 1)
            return;
        const Key<Source> server = trace.get(call.peer, &Rpc::source);
        if (server == call.source || trace.source(server).countsTicks || trace.source(call.source).countsTicks)
            return;
        // Old kernels trace a Send after posting it, and name no CQ. The marshaling before it is then the safe time.
        const Time arrived = trace.get(call.peer, &Rpc::start);
        const bool isOld = !trace.get(trace.get(call.connection, &Connection::sendCq), &Cq::kernelId);
        const Time sent = isOld ? call.marshal.valueOr(call.send) : call.send;
        const Time replied = arrived ? trace.get(call.peer, &Rpc::send) : trace.get(call.peer, &Rpc::dispatched);
        for (const Message& message : {Message{call.source, server, sent, arrived.valueOr(replied)},
                                       Message{server, call.source, replied, call.reply}})
            if (message.sent && message.received)
                messages.push_back(message);
    };
    trace.scan({.stop = stop}, visit, &Rpc::side, &Rpc::peer, &Rpc::transmissions, &Rpc::source, &Rpc::connection,
               &Rpc::marshal, &Rpc::send, &Rpc::reply);
    return messages;
}

class Aligner {
public:
    Aligner(Case& trace, std::vector<Message> messages)
        : trace_(trace), messages_(std::move(messages)), sources_(trace.sources()), isPlaced_(sources_.size()) {}

    void run() {
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            Source& source = sources_[index];
            isPlaced_[index] = source.alignment == Alignment::ByHand || index == 0;
            if (source.alignment == Alignment::ByHand)
                continue;
            source.alignment = index == 0 ? Alignment::Reference : Alignment::Unaligned;
            source.offset = source.offsetError = source.driftPpb = index == 0 ? 0 : Number();
        }
        for (;;) {
            trace_.setRows(sources_);
            if (placeOne())
                continue;
            // The rest share nothing with the placed ones, but may with each other.
            const auto loose = std::find(isPlaced_.begin(), isPlaced_.end(), false);
            if (loose == isPlaced_.end())
                return;
            *loose = true;
        }
    }

private:
    bool placeOne() {
        for (const auto place : {&Aligner::placeWithItsHost, &Aligner::placeByMessages}) {
            for (std::size_t index = 0; index < sources_.size(); ++index) {
                if (!isPlaced_[index] && (this->*place)(Key<Source>(static_cast<std::int64_t>(index) + 1))) {
                    isPlaced_[index] = true;
                    return true;
                }
            }
        }
        return false;
    }

    bool placeWithItsHost(Key<Source> key) {
        Source& source = sources_[key.index()];
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            const Source& other = sources_[index];
            if (!isPlaced_[index] || other.host != source.host)
                continue;
            const bool sameClock =
                clocks::countsFromBoot(trace_.text(source.clock)) && clocks::countsFromBoot(trace_.text(other.clock));
            const Key<Source> otherKey(static_cast<std::int64_t>(index) + 1);
            source.offset = elapsed(source.start, trace_.shown(otherKey, sameClock ? source.start : other.start));
            source.offsetError = other.offsetError;
            source.driftPpb = other.driftPpb;
            source.alignment = Alignment::SameHost;
            return true;
        }
        return false;
    }

    bool placeByMessages(Key<Source> key) {
        Source& source = sources_[key.index()];
        std::vector<OffsetLimit> lower;
        std::vector<OffsetLimit> upper;
        std::int64_t inherited = 0;
        for (const auto& [sender, receiver, sent, received] : messages_) {
            const Key<Source> other = sender == key ? receiver : receiver == key ? sender : Key<Source>();
            if (!other || !isPlaced_[other.index()])
                continue;
            inherited = std::max(inherited, sources_[other.index()].offsetError.valueOr(0));
            if (receiver == key)
                lower.push_back({received - source.start, trace_.shown(sender, sent) - received});
            else
                upper.push_back({sent - source.start, trace_.shown(receiver, received) - sent});
        }
        const ClockFit fit = fitClock(lower, upper);
        if (!fit.offset)
            return false;
        source.offset = fit.offset;
        source.offsetError = fit.error ? *fit.error + inherited : Number();
        source.driftPpb = fit.driftPpb;
        source.alignment = Alignment::ByRpcs;
        return true;
    }

    Case& trace_;
    std::vector<Message> messages_;
    std::vector<Source> sources_;
    std::vector<bool> isPlaced_;
};

} // namespace

void alignClocks(Case& trace, const std::stop_token& stop) {
    Aligner(trace, trace.sources().size() > 1 ? messagesBetweenHosts(trace, stop) : std::vector<Message>()).run();
}

} // namespace rdmascope
