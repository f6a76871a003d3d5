#pragma once

#include "model/compare/comparison.h"

class QTreeWidget;

namespace rdmascope {

class Theme;
class Workspace;

QTreeWidget* makeComparisonList(Workspace& workspace);
/// Latencies, figures and findings under headings. The first latency becomes the current line.
void fillComparisonList(QTreeWidget& list, const Comparison& comparison, const Theme& theme);
/// Null if the current line is no latency.
const ComparedLatency* currentLatency(const QTreeWidget& list, const Comparison& comparison);

} // namespace rdmascope
