#include "model/findings/diagnosis.h"

#include "model/events/format.h"
#include "model/findings/repeated_forms.h"
#include "model/findings/rule_list.h"

#include <algorithm>
#include <unordered_set>

namespace rdmascope {
namespace {

std::string_view firstSentence(std::string_view text) {
    const std::size_t stop = text.find(". ");
    return stop == std::string_view::npos ? text : text.substr(0, stop + 1);
}

/// A fabric that fails under 2,000 connections needs no list of 2,000 findings. The last that is kept stands for the
/// rest.
void gatherSurplus(std::vector<Draft*>& ranked) {
    constexpr std::size_t mostOfOneRule = 100;
    std::map<std::string_view, std::vector<Draft*>> byRule;
    std::erase_if(ranked, [&](Draft* draft) {
        std::vector<Draft*>& same = byRule[draft->rule];
        same.push_back(draft);
        return same.size() > mostOfOneRule;
    });
    for (const auto& [rule, drafts] : byRule) {
        if (drafts.size() <= mostOfOneRule)
            continue;
        Draft& last = *drafts[mostOfOneRule - 1];
        const std::string more = formatCount(std::ssize(drafts) - static_cast<std::int64_t>(mostOfOneRule));
        last.title += ", and " + more + " more like it";
        last.explanation += " This finding also stands for " + more + " later ones of the same rule.";
        for (const Draft* other : std::span(drafts).subspan(mostOfOneRule)) {
            last.count += other->count;
            last.affectedRpcs += other->affectedRpcs;
            for (const auto& [relation, objects] : other->links)
                for (const ObjectRef object : objects)
                    last.link(relation, object);
        }
    }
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
        if (!isRepeated(trace, draft.at.source, draft.at.time))
            ranked.push_back(&draft);
    std::ranges::stable_sort(ranked, {}, [&](const Draft* draft) {
        return std::tuple(-static_cast<int>(draft->severity), diagnosis.shown(draft->at), draft->at.event);
    });
    gatherSurplus(ranked);
    FindingWriter writer(trace);
    for (Draft* draft : ranked)
        writer.add(*draft);
    writer.store();
}

} // namespace rdmascope
