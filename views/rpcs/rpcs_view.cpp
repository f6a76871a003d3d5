#include "views/rpcs/rpcs_view.h"

#include "model/details/names.h"
#include "model/details/phase_words.h"
#include "model/details/relatives.h"
#include "model/events/format.h"
#include "model/listings/rpc_list.h"
#include "model/query/term_test.h"
#include "views/frame/labels.h"
#include "views/frame/layouts.h"
#include "views/frame/missing_events.h"
#include "views/rpcs/procedure_table.h"
#include "views/rpcs/rpc_lines.h"
#include "views/rpcs/rpc_rows.h"
#include "views/rpcs/scatter_chart.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>

namespace rdmascope {
namespace {

QStringList callerEvents() {
    return {"sunrpc:rpc_task_begin", "sunrpc:rpc_request", "sunrpc:rpc_task_end", "rpcrdma:xprtrdma_marshal",
            "rpcrdma:xprtrdma_reply"};
}

QStringList serverEvents() {
    return {"rpcrdma:svcrdma_decode_rqst", "sunrpc:svc_process"};
}

std::optional<PhaseKind> chosenPhase(const QComboBox& box) {
    return box.currentIndex() > 0 ? std::optional(PhaseKind(box.currentIndex() - 1)) : std::nullopt;
}

} // namespace

RpcsView::RpcsView(Workspace& workspace)
    : View(workspace, "rpcs", "RPCs"), scatter_(new ScatterChart(workspace)),
      procedures_(makeProcedureTable(workspace, "rpcProcedures")),
      table_(new RowTable(
          workspace, "rpcs",
          {"RPCs", callerEvents() + serverEvents(), "A client needs the first five, and a server the last two."},
          rpcColumns({}))),
      countJob_(workspace.jobs(), "Counting RPCs") {
    auto* lower = new QWidget;
    QVBoxLayout* column = tightColumn(lower);
    column->addWidget(switches_ = makeSwitches());
    column->addWidget(table_, 1);
    charts_ = rememberedSplitter(workspace.settings(), "rpcs/chartSplit", Qt::Horizontal,
                                 {{scatter_, 0}, {procedures_, 600}});
    tightColumn(this)->addWidget(
        rememberedSplitter(workspace.settings(), "rpcs/split", Qt::Vertical, {{charts_, 172}, {lower, 0}}));
    setFocusProxy(table_);
    connect(table_, &RowTable::rowsChanged, this, [this] {
        setSummary(table_->summary());
        if (const auto rows = table_->rows(); rows && rows->total() == 0 && others_->isVisible())
            table_->emptyState().showMessage("No RPCs used RDMA",
                                             "All of them went over TCP. The switch above lists them.");
    });
    table_->setDefaultOrder("Duration", true, "slowest first");
    table_->letGiveWay({"Start", "Waterfall", "Sends"});
    applySwitches();
}

QWidget* RpcsView::makeSwitches() {
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(itemSpacing, 3, itemSpacing, 1);
    row->setSpacing(itemSpacing);
    phase_ = new QComboBox;
    phase_->setAccessibleName("Phase to show and sort by");
    phase_->addItem("longest");
    for (std::size_t index = 0; index < labels(PhaseKind()).size(); ++index) {
        const auto kind = PhaseKind(index);
        phase_->addItem((isServerPhase(kind) ? "server: " : "") + qtText(phaseInWords(kind)));
        phase_->setItemData(phase_->count() - 1, plainToolTip(qtText(phaseMeaning(kind).full)), Qt::ToolTipRole);
    }
    phase_->setMaxVisibleItems(phase_->count());
    connect(phase_, &QComboBox::activated, this, &RpcsView::choosePhase);
    row->addWidget(plainLabel("Sort by phase", TextStyle::Muted));
    row->addWidget(phase_);
    row->addWidget(timeAxis_ = addSwitch("Waterfalls on the time axis",
                                         "Put each bar at its own time within the range, and not at the left edge"));
    row->addWidget(others_ =
                       addSwitch("RPCs over TCP", "Also list the RPCs that are known to have used another transport"));
    row->addWidget(missing_ = makeMissingEventsLabel(), 1);
    for (QCheckBox* box : {timeAxis_, others_})
        connect(box, &QCheckBox::toggled, this, &RpcsView::applySwitches);
    return bar;
}

void RpcsView::choosePhase() {
    table_->setColumns(rpcColumns(chosenPhase(*phase_)));
    table_->sortBy(static_cast<int>(RpcColumn::Phase), true);
    applySwitches();
}

void RpcsView::applySwitches() {
    table_->setQuery(rpcQuery({others_->isChecked(), timeAxis_->isChecked(), chosenPhase(*phase_)}));
    scatter_->setWithOtherTransports(others_->isChecked());
}

bool RpcsView::hasData(const Case& trace) const {
    return trace.count<Rpc>() > 0;
}

bool RpcsView::canUse(const FilterTerm& term) const {
    return termApplies(Rpc::schema(), term);
}

ObjectRef RpcsView::objectWithKey(std::int64_t key) const {
    return Key<Rpc>(key);
}

bool RpcsView::canShow(ObjectRef object) const {
    return bool(rpcOf(*workspace().trace(), object));
}

void RpcsView::refresh(Changes changes) {
    if (!(changes & Change::Rows))
        return;
    const Case& trace = *workspace().trace();
    charts_->setVisible(trace.count<ProcedureFigures>() > 0 && trace.extent().start);
    switches_->setVisible(hasData(trace));
    procedures_->setColumnRelevant("Host", false);
    const std::vector<ProcedureFigures> procedures = trace.all<ProcedureFigures>();
    const auto hasSide = [&](Side side) { return std::ranges::count(procedures, side, &ProcedureFigures::side) > 0; };
    procedures_->setColumnRelevant("Side", hasSide(Side::Client) && hasSide(Side::Server));
    showMissingEvents(*missing_, trace,
                      (hasSide(Side::Client) ? callerEvents() : QStringList()) +
                          (hasSide(Side::Server) ? serverEvents() : QStringList()));
    countJob_.run([trace = workspace().trace()](Progress&) { return countOtherTransports(*trace); },
                  [this](std::int64_t count) {
                      others_->setText(qtText(formatCount(count, "RPC") + " over TCP"));
                      others_->setVisible(count > 0);
                  });
}

void RpcsView::reveal(ObjectRef object) {
    const Case& trace = *workspace().trace();
    if (trace.get(rpcOf(trace, object), &Rpc::transport) == Transport::Other)
        others_->setChecked(true);
}

} // namespace rdmascope
