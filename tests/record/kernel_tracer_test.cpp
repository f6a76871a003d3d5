#include "importers/tracefs/kernel_tracer.h"
#include "importers/tracefs/page_editing.h"
#include "importers/tracefs/presets.h"
#include "tests/importers/tracedat/read_recording.h"
#include "tests/record/made_up_host.h"
#include "tests/record/replay/replay_tracer.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>

namespace rdmascope {
namespace {

using testing::Contains;
using testing::IsSupersetOf;
using testing::Not;

/// A tracefs whose one instance is filled in beforehand, as the kernel would fill it on mkdir.
class MadeUpKernel : public testing::Test {
protected:
    MadeUpKernel() {
        std::string available;
        for (const std::string event :
             {"rpcrdma:xprtrdma_wc_send", "rpcrdma:svcrdma_wc_send", "rpcrdma:xprtrdma_post_send",
              "rdma_cma:cm_event_handler", "rdma_core:cq_poll", "sched:sched_switch"}) {
            available += event + "\n";
            const std::string folder = instance + "events/" + std::string(event).replace(event.find(':'), 1, "/");
            host.write(folder + "/format",
                       event == "rpcrdma:xprtrdma_wc_send" ? "field:long status;" : "field:int rc;");
            host.write(folder + "/enable", "0");
            host.write(folder + "/filter", "");
        }
        host.write("/sys/kernel/tracing/available_events", available);
        for (const char* file : {"tracing_on", "buffer_size_kb", "trace_clock", "per_cpu/cpu0/trace_pipe_raw"})
            host.write(instance + file, "");
        host.write(instance + "events/header_page", "field: local_t commit;\toffset:8;\tsize:4;\n"
                                                    "field: char data;\toffset:12;\tsize:65524;\n");
        host.write("/sys/class/infiniband/rxe0/ports/1/state", "4: ACTIVE\n");
        host.write("/sys/class/infiniband/rxe0/ports/1/link_layer", "Ethernet\n");
        host.write("/sys/class/infiniband/rxe0/ports/1/rate", "2.5 Gb/sec (1X SDR)\n");
    }

    std::string setting(const std::string& file) const { return fileText(host.path(instance + file)); }
    std::string advice(const CaptureRequest& request = {}) const {
        std::string text;
        for (const TargetProblem& problem : KernelTracer(host.system()).check(request))
            text += (problem.prevents ? "[stop] " : "[warn] ") + problem.what + " " + problem.remedy + "\n";
        return text;
    }

    MadeUpHost host;
    const std::string instance = "/sys/kernel/tracing/instances/made-up/";
};

TEST_F(MadeUpKernel, SetsUpItsOwnInstance) {
    KernelTracer tracer(host.system(), "made-up");
    const CaptureDescription description = tracer.start({"errors", {"cq_p*"}, {{"cq_poll", "rc > 0"}}, 64, "boot"});
    EXPECT_THAT(description.notes.enabledEvents, testing::ElementsAre("rdma_cma:cm_event_handler"));
    EXPECT_THAT(description.notes.filteredEvents,
                testing::ElementsAre("rdma_core:cq_poll if rc > 0", "rpcrdma:xprtrdma_wc_send if status != 0"));
    EXPECT_THAT(description.notes.devices, testing::ElementsAre("rxe0 [port 1 ACTIVE Ethernet 2.5 Gb/sec (1X SDR)]"));
    EXPECT_EQ(description.page.size, 65536);
    EXPECT_EQ(description.page.longSize, 4);
    EXPECT_EQ(setting("events/rpcrdma/xprtrdma_wc_send/filter"), "status != 0");
    EXPECT_EQ(setting("events/rpcrdma/xprtrdma_wc_send/enable"), "1");
    EXPECT_EQ(setting("events/rpcrdma/svcrdma_wc_send/enable"), "0");
    EXPECT_EQ(setting("buffer_size_kb") + setting("trace_clock") + setting("tracing_on"), "64boot1");
    host.write(instance + "per_cpu/cpu0/stats", "entries: 9\noverrun: 20\ncommit overrun: 3\nnow ts:    87.000437\n");
    EXPECT_EQ(tracer.now(), Time(87'000'437'000));
    EXPECT_EQ(tracer.lostEvents(0), 23);
}

TEST_F(MadeUpKernel, ClearsOnlyAbandonedInstances) {
    const std::string instances = "/sys/kernel/tracing/instances/";
    for (const char* name : {"rdmascope-7-1", "rdmascope-8-2", "rdmascope-mine", "other"})
        std::filesystem::create_directory(host.path(instances + name));
    const Descriptor live(open(host.path(instances + "rdmascope-8-2").c_str(), O_RDONLY));
    ASSERT_EQ(flock(live.get(), LOCK_EX), 0);
    {
        const OwnInstance first(host.system().tracefs(), "rdmascope-9-3");
        const OwnInstance second(host.system().tracefs(), OwnInstance::freshName());
        EXPECT_TRUE(host.has(instances + "rdmascope-9-3"));
    }
    EXPECT_THAT(folderEntries(host.path(instances)),
                testing::ElementsAre("made-up", "other", "rdmascope-8-2", "rdmascope-mine"));
}

TEST_F(MadeUpKernel, EachProblemHasItsRemedy) {
    using testing::ContainsRegex;
    EXPECT_EQ(advice(), "");
    EXPECT_THAT(advice({"hfi1"}), ContainsRegex("warn.* sudo modprobe hfi1"));
    EXPECT_THAT(advice({"standard", {"../../etc"}}), ContainsRegex("stop.* No event matches"));
    host.write("/sys/kernel/tracing/available_events", "sched:sched_switch\n");
    EXPECT_THAT(advice(), ContainsRegex("stop[^\n]* sudo modprobe rpcrdma"));
    host.write("/sys/kernel/security/lockdown", "none integrity [confidentiality]\n");
    EXPECT_THAT(advice(), ContainsRegex("stop[^\n]* lockdown=integrity"));
    std::filesystem::remove_all(host.path("/sys"));
    EXPECT_THAT(advice(), ContainsRegex("warn[^\n]* no RDMA device.*stop[^\n]* no permission"));
    host.write("/proc/mounts", "");
    EXPECT_THAT(advice(), ContainsRegex("stop[^\n]* mount -t tracefs"));
}

TEST(Presets, PairPostsWithCompletionsOnRealKernels) {
    for (const std::string name : {"healthy/healthy-v3-6.1.dat", "healthy/healthy-v3-6.12.dat"}) {
        std::vector<std::string> available;
        for (const EventType& type : readRecording(InputFile::open(RDMASCOPE_TEST_DATA "/" + name)).types)
            available.push_back(type.system + ":" + type.name);
        EXPECT_THAT(selectEvents({"standard"}, available),
                    IsSupersetOf({"rpcrdma:xprtrdma_post_send", "rpcrdma:xprtrdma_wc_send", "rpcrdma:svcrdma_post_recv",
                                  "rpcrdma:svcrdma_wc_recv", "rpcrdma:xprtrdma_mr_map", "sunrpc:rpc_request",
                                  "rdma_core:cq_alloc", "rdma_cma:cm_event_handler"}));
        EXPECT_THAT(selectEvents({"standard"}, available), Not(Contains("rdma_core:cq_process")));
        EXPECT_THAT(selectEvents({"overview"}, available), Not(Contains("rpcrdma:xprtrdma_mr_map")));
        EXPECT_THAT(selectEvents({"errors"}, available), Not(Contains("rpcrdma:xprtrdma_post_send")));
        EXPECT_EQ(selectEvents({"everything"}, available), available);
    }
}

TEST(PageEditing, APageCutAtAnyEventAndJoinedAgainKeepsItsTimes) {
    ReplayTracer tracer(RDMASCOPE_TEST_DATA "/faults/link-loss-client-6.12.dat", {});
    PageShape shape = tracer.start({}).page;
    tracer.stop();
    const auto contents = [&](std::string_view page) {
        std::vector<std::pair<std::int64_t, std::string>> records;
        for (PageWalker walker(page, shape); const auto record = walker.next();)
            records.emplace_back(walker.time().ns(), *record);
        return records;
    };
    std::string first(shape.size, '\0');
    std::string second = first;
    ASSERT_TRUE(tracer.readPage(0, first));
    for (int joined = 0; tracer.readPage(0, second) || joined == 0; ++joined, std::swap(first, second)) {
        auto expected = contents(first);
        const std::int64_t cut = expected.at(expected.size() / 2).first;
        std::erase_if(expected, [&](const auto& record) { return record.first <= cut; });
        std::string page = pageAfter(first, shape, Time(cut));
        std::ranges::copy(contents(second), std::back_inserter(expected));
        ASSERT_TRUE(joinPages(page, PageWalker(second, shape).usedBytes(), {.size = 2 * shape.size}));
        ASSERT_TRUE(contents(page) == expected);
    }
}

} // namespace
} // namespace rdmascope
