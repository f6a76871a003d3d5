#pragma once

#include "importers/tracedat/format_file.h"
#include "importers/tracedat/ring_page.h"
#include "model/events/batch_builder.h"

namespace rdmascope {

/// Turns ring-buffer records into events. It knows the formats and task names, and gives each to the builder
/// when it is first used, because parsing all of a kernel's formats takes longer than reading most traces.
class EventCatalog {
public:
    using InstanceId = std::size_t;

    EventCatalog(PageLayout layout, BatchBuilder& out) : layout_(layout), out_(out) {}

    /// A format without an `ID:` line is ignored.
    void addFormat(EventFormat format);
    /// Lines of `pid name`, as in `saved_cmdlines`. Later ones replace earlier ones.
    void addTaskNames(std::string_view savedCmdlines);
    /// The name is empty for the top-level buffer.
    InstanceId addInstance(std::string name);

    void emit(InstanceId instance, std::int32_t cpu, Time time, std::string_view record);

    /// How many events had no readable format, or a length that does not fit it.
    std::uint64_t unreadableEvents() const { return unreadableEvents_; }
    /// What has been given to the builder. Each instance has types of its own.
    std::uint64_t typesAdded() const { return typesAdded_; }
    std::uint64_t formatBytesAdded() const { return formatBytesAdded_; }

private:
    struct UsedType {
        TypeId id{};
        bool added = false;
        std::size_t shortest = 0;
        std::size_t longest = 0;
    };
    struct Instance {
        std::string name;
        std::vector<UsedType> types; ///< By the kernel's id.
    };
    struct RecentTask {
        Number pid;
        CommId comm{};
    };

    UsedType addType(const Instance& instance, std::uint16_t kernelId);
    CommId commOf(std::int32_t pid);

    PageLayout layout_;
    BatchBuilder& out_;
    std::unordered_map<std::uint16_t, EventFormat> formats_;
    std::unordered_map<std::int32_t, std::string> taskNames_;
    std::vector<Instance> instances_;
    std::vector<RecentTask> recentTasks_ = std::vector<RecentTask>(recentTaskSlots);
    std::uint64_t unreadableEvents_ = 0;
    std::uint64_t typesAdded_ = 0;
    std::uint64_t formatBytesAdded_ = 0;

    static constexpr std::size_t recentTaskSlots = 1 << 14;
};

} // namespace rdmascope
