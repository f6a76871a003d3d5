#include "views/hfi1/hfi1_view.h"

#include "model/events/format.h"
#include "model/hfi1/psn.h"
#include "model/hfi1/tid_details.h"
#include "model/query/term_test.h"
#include "views/frame/labels.h"
#include "views/frame/splitters.h"
#include "views/hfi1/psn_chart.h"
#include "views/hfi1/tid_tables.h"
#include "views/tables/row_table.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace rdmascope {
namespace {

constexpr auto onlyChangesSetting = "hfi1/onlyChanges";

// Beyond this a list is no way to find a QP; `qp:` in the filter is.
constexpr std::int64_t mostListedQps = 2000;

QHBoxLayout* barLayout() {
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(pageMargin, 3, pageMargin, 3);
    bar->setSpacing(itemSpacing);
    return bar;
}

QWidget* stacked(QLayout* bar, QWidget* content) {
    auto* part = new QWidget;
    auto* column = new QVBoxLayout(part);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(bar);
    column->addWidget(content, 1);
    return part;
}

/// Says why a part is empty. Its table would otherwise blame events that were not recorded.
void explainEmpty(RowTable* table, const QString& text) {
    QObject::connect(table, &RowTable::rowsChanged, table, [table, text] {
        if (table->rows() && table->rows()->size() == 0)
            table->emptyState().showMessage({}, text);
    });
}

} // namespace

Hfi1View::Hfi1View(Workspace& workspace)
    : View(workspace, "hfi1", "hfi1"), historyJob_(workspace.jobs(), "Reading the request's steps"),
      psnJob_(workspace.jobs(), "Finding the PSN") {
    parts_ = rememberedSplitter(workspace.settings(), "hfi1/parts", Qt::Vertical,
                                {{makeRequestsPart(), 1600}, {makeFlowsPart(), 2200}, {makeStepsPart(), 2200}});
    // All three share what a larger window adds.
    for (int part = 0; part < parts_->count(); ++part)
        parts_->setStretchFactor(part, 1);
    auto* page = new QVBoxLayout(this);
    page->setContentsMargins({});
    page->addWidget(parts_);
    setFocusProxy(requests_);
}

QWidget* Hfi1View::makeRequestsPart() {
    qps_ = new QComboBox;
    qps_->setAccessibleName("Queue pair");
    qps_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(qps_, &QComboBox::activated, this, &Hfi1View::onQpChosen);
    psn_ = new QLineEdit;
    psn_->setAccessibleName("Go to PSN");
    psn_->setPlaceholderText("Go to PSN: 0x402a or 16426");
    psn_->setToolTip("An IB or KDETH PSN, in hex after 0x or in decimal. Press Enter.");
    psn_->setFixedWidth(220);
    connect(psn_, &QLineEdit::returnPressed, this, &Hfi1View::goToPsn);
    QHBoxLayout* bar = barLayout();
    bar->addWidget(plainLabel("Requests", TextStyle::Heading));
    bar->addWidget(qps_);
    bar->addStretch();
    bar->addWidget(psn_);

    const ViewNeeds needs{"TID RDMA requests",
                          {"hfi1_tid:*", "rvt_tx:*", "rvt_cq:*"},
                          "They need an Omni-Path adapter with TID RDMA on, and transfers of 256 KiB or more."};
    requests_ = new RowTable(workspace(), "tidRequests", needs, tidRequestColumns());
    requests_->setQuery(tidRequestQuery({}));
    requests_->sortBy(tidFindingColumn(), true);
    connect(requests_, &RowTable::rowsChanged, this, &Hfi1View::onRequestsChanged);
    return stacked(bar, requests_);
}

QWidget* Hfi1View::makeFlowsPart() {
    story_ = paragraph();
    story_->setObjectName("tidStory");
    QHBoxLayout* storyBar = barLayout();
    storyBar->addWidget(story_);

    flowsHeading_ = plainLabel("Flows", TextStyle::Heading);
    flowsHeading_->setObjectName("tidFlowsHeading");
    toEnd_ = new QPushButton("Show the end");
    toEnd_->setFlat(true);
    toEnd_->setStyleSheet("padding: 0 6px");
    connect(toEnd_, &QPushButton::clicked, this, [this] {
        workspace().select(subject_.request ? ObjectRef(subject_.request) : subject_.qp);
        if (moment())
            workspace().setRange({});
    });
    QHBoxLayout* bar = barLayout();
    bar->addWidget(flowsHeading_);
    bar->addWidget(toEnd_);
    bar->addStretch();
    flows_ = new RowTable(workspace(), "tidFlows", {"flows"}, tidFlowColumns());
    flows_->ignoreRangeAndFilter();
    explainEmpty(flows_, "No hfi1_tid_flow event had shown a segment by then.");

    chart_ = makePsnChart(workspace());
    QSplitter* sides = rememberedSplitter(workspace().settings(), "hfi1/sides", Qt::Horizontal,
                                          {{stacked(bar, flows_), 650}, {chart_->widget(), 0}});
    return stacked(storyBar, sides);
}

QWidget* Hfi1View::makeStepsPart() {
    onlyChanges_ = new QCheckBox("Hide steps that change nothing");
    onlyChanges_->setChecked(workspace().settings().value(onlyChangesSetting, true).toBool());
    connect(onlyChanges_, &QCheckBox::toggled, this, [this](bool checked) {
        workspace().settings().setValue(onlyChangesSetting, checked);
        showSteps();
    });
    QHBoxLayout* bar = barLayout();
    bar->addWidget(plainLabel("Steps", TextStyle::Heading));
    bar->addStretch();
    bar->addWidget(onlyChanges_);
    steps_ = new RowTable(workspace(), "tidSteps", {"steps"}, tidStepColumns());
    steps_->ignoreRangeAndFilter();
    explainEmpty(steps_, "No step changed anything.");
    return stacked(bar, steps_);
}

bool Hfi1View::canUse(const FilterTerm& term) const {
    return termApplies(TidRequest::schema(), term);
}

bool Hfi1View::canShow(ObjectRef object) const {
    return workspace().trace() && subjectOf(*workspace().trace(), object);
}

void Hfi1View::refresh(Changes changes) {
    if (changes & Change::NewCase) {
        qps_->clear();
        psnJob_.cancel();
        load({});
        requests_->setQuery(tidRequestQuery({}));
    }
    if (changes & Change::Rows) {
        listQps();
        requests_->setColumnRelevant("Host", workspace().trace()->sources().size() > 1);
        load(subject_);
    }
    if (changes & Change::Selection)
        followSelection();
    if (history_ && moment() != shownMoment_)
        showFlows();
    if (changes & Change::Theme)
        chart_->redraw();
}

void Hfi1View::reveal(ObjectRef object) {
    followSelection();
    if (chosenQp() && chosenQp() != subject_.qp) {
        qps_->setCurrentIndex(0);
        requests_->setQuery(tidRequestQuery({}));
    }
    requests_->reveal(object);
    if (object.as<TidStep>() || object.as<EventRow>())
        steps_->reveal(object);
}

void Hfi1View::listQps() {
    const Case& trace = *workspace().trace();
    const std::int64_t count = trace.count<TidQp>();
    if (qps_->count() == 0)
        qps_->addItem({});
    qps_->setItemText(0, count == 1 ? "1 QP" : qtText("All " + formatCount(count, "QP")));
    qps_->setVisible(count > 0);
    psn_->setVisible(count > 0);
    for (std::int64_t key = qps_->count(); key <= std::min(count, mostListedQps); ++key) {
        const TidQp qp = trace.row(Key<TidQp>(key));
        qps_->addItem(qtText("QP " + formatHex(qp.qpn) + " on " + printable(trace.text(qp.device))));
    }
}

Key<TidQp> Hfi1View::chosenQp() const {
    return qps_->currentIndex() > 0 ? Key<TidQp>(qps_->currentIndex()) : Key<TidQp>();
}

void Hfi1View::onQpChosen() {
    requests_->setQuery(tidRequestQuery(chosenQp()));
    if (chosenQp())
        workspace().select(chosenQp());
}

void Hfi1View::onRequestsChanged() {
    setSummary(requests_->summary());
    const auto rows = requests_->rows();
    if (!rows || !workspace().trace())
        return;
    const Case& trace = *workspace().trace();
    if (chosenQp() && rows->total() == 0)
        requests_->emptyState().showMessage({}, "No event names a TID RDMA request of this QP.");
    // Until a request is selected, or when the filter hides it, the first in the table is shown.
    const bool isQpSelected = workspace().selection().as<TidQp>() && rows->total() == 0;
    if (isQpSelected || (subject_ && !subject_.request && !workspace().selection().as<TidQp>()) ||
        rows->find(subject_.request))
        return;
    if (rows->size() > 0)
        load(subjectOf(trace, rows->line(0).object));
    else
        load(trace.count<TidRequest>() == 0 && trace.count<TidQp>() > 0 ? TidSubject{Key<TidQp>(1)} : TidSubject());
}

void Hfi1View::followSelection() {
    const Case& trace = *workspace().trace();
    TidSubject subject = subjectOf(trace, workspace().selection());
    for (const ObjectRef relative : workspace().relatives())
        if (!subject && (relative.as<TidRequest>() || relative.as<TidFault>()))
            subject = subjectOf(trace, relative);
    // A QP stands for its requests, if it has any.
    if (workspace().selection().as<TidQp>() && trace.get(subject.qp, &TidQp::requests) > 0 && subject.qp != subject_.qp)
        subject.request = trace.find(&TidRequest::qp, subject.qp).front();
    else if (workspace().selection().as<TidQp>() && subject.qp == subject_.qp)
        return;
    if (subject && subject != subject_)
        load(subject);
}

void Hfi1View::load(TidSubject subject) {
    subject_ = subject;
    if (!subject) {
        historyJob_.cancel();
        return showHistory(nullptr, {});
    }
    const auto work = [trace = workspace().trace(), subject](Progress& progress) {
        const std::string story = subject.request
                                      ? requestInWords(*trace, subject.request)
                                      : "The steps of QP " + formatHex(trace->get(subject.qp, &TidQp::qpn)) +
                                            " that belong to no known request.";
        return std::pair(std::make_shared<const TidHistory>(loadHistory(*trace, subject, progress.stopToken())),
                         qtText(story));
    };
    historyJob_.run(work, [this](const auto& loaded) { showHistory(loaded.first, loaded.second); });
}

void Hfi1View::showHistory(std::shared_ptr<const TidHistory> history, const QString& story) {
    history_ = std::move(history);
    parts_->widget(1)->setVisible(history_ != nullptr);
    parts_->widget(2)->setVisible(history_ != nullptr);
    // The details pane has room for all of a request's faults.
    const QStringList faults = story.split('\n');
    story_->setText(faults.mid(0, 2).join('\n') + (faults.size() > 2 ? " More faults are in the details." : ""));
    chart_->setHistory(history_);
    showFlows();
    showSteps();
}

void Hfi1View::showFlows() {
    shownMoment_ = moment();
    const auto shown = [&] {
        return qtText(formatTime(workspace().trace()->shown(history_->qp.source, shownMoment_)));
    };
    flowsHeading_->setText(shownMoment_ ? "Flows at " + shown() : "Flows");
    toEnd_->setVisible(static_cast<bool>(shownMoment_));
    const bool sends =
        history_ && history_->subject.request && !receivesData(history_->request.role, history_->request.operation);
    flows_->setColumnRelevant("Sent", sends);
    flows_->setColumnRelevant("Flagged", !sends);
    flows_->setQuery(tidFlowQuery(history_, shownMoment_));
    chart_->setMoment(shownMoment_);
}

void Hfi1View::showSteps() {
    steps_->setQuery(tidStepQuery(history_, onlyChanges_->isChecked()));
}

Time Hfi1View::moment() const {
    if (!history_)
        return {};
    const Case& trace = *workspace().trace();
    const ObjectRef selected = workspace().selection();
    const bool isInstant = selected.as<TidStep>() || selected.as<EventRow>();
    const Time picked =
        trace.own(history_->qp.source, isInstant ? trace.span(selected).start : workspace().range().end);
    return isInstant || (!history_->steps.empty() && picked < history_->steps.back().time) ? picked : Time();
}

void Hfi1View::goToPsn() {
    const Number psn = parsePsn(psn_->text().trimmed().toStdString());
    if (!psn)
        return workspace().notify("A PSN is a number of at most 32 bits, in decimal or in hex after 0x.");
    const auto work = [trace = workspace().trace(), psn, near = subject_.request](Progress& progress) {
        return findPsn(*trace, *psn, near, progress.stopToken());
    };
    psnJob_.run(work, [this, psn](ObjectRef found) {
        if (found)
            workspace().show("hfi1", found);
        else
            workspace().notify("No request or flow holds PSN " + qtText(formatHex(psn)) + '.');
    });
}

} // namespace rdmascope
