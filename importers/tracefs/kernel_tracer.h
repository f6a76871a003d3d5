#pragma once

#include "importers/tracefs/host_system.h"
#include "importers/tracefs/own_instance.h"
#include "importers/tracefs/tracer.h"

namespace rdmascope {

/// Traces a running kernel, in an instance of its own. It writes nothing outside that instance.
class KernelTracer : public Tracer {
public:
    explicit KernelTracer(HostSystem host = HostSystem(), std::string instanceName = OwnInstance::freshName());

    std::vector<TargetProblem> check(const CaptureRequest& request) override;
    CaptureDescription start(const CaptureRequest& request) override;
    void stop() override;

    std::vector<int> wakeUpDescriptors() override;
    Time now() override;
    bool readPage(std::uint32_t cpu, std::span<char> page) override;
    std::int64_t lostEvents(std::uint32_t cpu) override;
    std::string taskNames(const std::vector<std::int32_t>& pids) override;
    std::vector<std::string> newLogLines() override;

private:
    struct CpuBuffer {
        Descriptor pipe;
        bool offline = false;
    };

    void openBuffers();
    void configure(const CaptureRequest& request);
    void enableEvents(const CaptureRequest& request, CaptureDescription& description);
    CaptureDescription describeHost() const;
    std::string statistics(std::uint32_t cpu) const;

    HostSystem host_;
    std::string instanceName_;
    std::string tracefs_;
    bool monotonicClock_ = false;
    std::optional<OwnInstance> instance_;
    // After the instance, which the kernel will not remove while they are open.
    std::vector<CpuBuffer> buffers_;
    Descriptor log_;
};

} // namespace rdmascope
