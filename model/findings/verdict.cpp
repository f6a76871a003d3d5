#include "model/findings/verdict.h"

#include "model/findings/checks.h"
#include "model/store/case.h"

namespace rdmascope {

Verdict verdictOf(const Case& trace) {
    Verdict verdict{.text = "No problems found."};
    const auto count = [&](Key<Finding>, const Finding& finding) {
        verdict.errors += finding.severity == Severity::Error;
        verdict.warnings += finding.severity == Severity::Warning;
    };
    trace.scan({}, count, &Finding::severity);
    if (verdict.errors + verdict.warnings > 0) {
        verdict.finding = Key<Finding>(1);
        const Finding first = trace.row(verdict.finding);
        verdict.severity = first.severity;
        verdict.text = trace.text(first.headline);
        if (first.aftermath)
            verdict.text.append(" ").append(trace.text(first.aftermath));
    }
    for (const Check& check : checksOf(trace))
        if (check.result == CheckResult::NotChecked)
            verdict.unchecked.push_back(check.name + ": " + check.note);
    return verdict;
}

} // namespace rdmascope
