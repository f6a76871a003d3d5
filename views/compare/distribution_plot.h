#pragma once

#include "model/compare/comparison.h"
#include "views/plots/plot.h"

namespace rdmascope {

/// Two histograms of durations, one over the other, each as shares of its own sample.
class DistributionPlot : public Plot {
public:
    explicit DistributionPlot(Workspace& workspace);

    void present(const ComparedLatency& latency);

private:
    void colorGraphs();
};

} // namespace rdmascope
