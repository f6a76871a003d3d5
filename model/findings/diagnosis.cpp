#include "model/findings/diagnosis.h"

#include "model/findings/rule_list.h"

#include <algorithm>
#include <unordered_set>

namespace rdmascope {
namespace {

std::string_view firstSentence(std::string_view text) {
    const std::size_t stop = text.find(". ");
    return stop == std::string_view::npos ? text : text.substr(0, stop + 1);
}

/// Turns drafts into rows.
class FindingWriter {
public:
    explicit FindingWriter(Case& trace) : trace_(trace) {}

    void add(Draft& draft) {
        const Key<Finding> key(std::ssize(findings_) + 1);
        findings_.push_back(
            {.rule = trace_.intern(draft.rule),
             .severity = draft.severity,
             .source = draft.at.source,
             .time = draft.at.time,
             .event = draft.at.event,
             .count = draft.count,
             .title = trace_.intern(draft.title),
             .explanation = trace_.intern(draft.explanation),
             .advice = trace_.intern(draft.advice),
             .connection = draft.connection,
             .until = endOf(draft),
             .affectedRpcs = draft.affectedRpcs,
             .headline = trace_.intern(draft.headline.empty() ? firstSentence(draft.explanation) : draft.headline),
             .aftermath = trace_.intern(draft.aftermath)});
        addLinks(key, draft);
        addStory(key, draft);
    }

    void store() {
        trace_.setRows(findings_);
        trace_.setRows(links_);
        trace_.setRows(lines_);
    }

private:
    Time endOf(const Draft& draft) const {
        Time end = draft.at.time;
        for (const Draft::Line& line : draft.story)
            if (end && line.at.source == draft.at.source)
                end = std::max(end, line.at.time);
        return end;
    }

    void addLinks(Key<Finding> key, Draft& draft) {
        std::ranges::stable_sort(draft.links, {}, [](const auto& group) { return group.first; });
        for (const auto& [relation, objects] : draft.links) {
            const Text view = trace_.intern(objects.front().table->name);
            std::unordered_set<std::int64_t> seen;
            for (const ObjectRef object : objects)
                if (seen.insert(object.key).second)
                    links_.push_back({key, relation, view, object.key});
        }
    }

    void addStory(Key<Finding> key, Draft& draft) {
        std::ranges::stable_sort(draft.story, {}, &Draft::Line::part);
        for (const Draft::Line& line : draft.story) {
            const bool isLogLine =
                trace_.eventType(trace_.get(line.at.event, &EventRow::type)).encoding == Encoding::Log;
            lines_.push_back({.finding = key,
                              .part = line.part,
                              .source = line.at.source,
                              .time = line.at.time,
                              .line = isLogLine ? trace_.get(line.at.event, &EventRow::line) : Number(),
                              .text = trace_.intern(line.text),
                              .view = line.object ? trace_.intern(line.object.table->name) : Text(),
                              .rowKey = line.object.key});
        }
    }

    Case& trace_;
    std::vector<Finding> findings_;
    std::vector<FindingLink> links_;
    std::vector<StoryLine> lines_;
};

} // namespace

Draft& Diagnosis::raise(std::string_view rule, Severity severity, Moment at) {
    throwIfStopped(stop_);
    return drafts_.emplace_back(Draft{.rule = rule, .severity = severity, .at = at});
}

Draft* Diagnosis::claimant(ObjectRef object) const {
    const auto found = claims_.find(object);
    return found == claims_.end() ? nullptr : found->second;
}

void storeFindings(Case& trace, const std::stop_token& stop) {
    Diagnosis diagnosis(trace, stop);
    runRules(diagnosis);

    std::vector<Draft*> ranked;
    for (Draft& draft : diagnosis.drafts())
        ranked.push_back(&draft);
    std::ranges::stable_sort(ranked, {}, [&](const Draft* draft) {
        return std::tuple(-static_cast<int>(draft->severity), diagnosis.shown(draft->at), draft->at.event);
    });
    FindingWriter writer(trace);
    for (Draft* draft : ranked)
        writer.add(*draft);
    writer.store();
}

} // namespace rdmascope
