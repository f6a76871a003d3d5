#pragma once

#include "model/hfi1/history.h"
#include "views/frame/view.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QSplitter;

namespace rdmascope {

class PsnChart;
class RowTable;

/// TID RDMA requests, and the flows, PSNs and steps of the one that the selection belongs to.
class Hfi1View : public View {
public:
    explicit Hfi1View(Workspace& workspace);

    bool hasData(const Case& trace) const override { return trace.count<TidQp>() > 0; }
    bool canUse(const FilterTerm& term) const override;
    ObjectRef objectWithKey(std::int64_t key) const override { return Key<TidRequest>(key); }
    bool canShow(ObjectRef object) const override;

protected:
    void refresh(Changes changes) override;
    void reveal(ObjectRef object) override;

private:
    QWidget* makeRequestsPart();
    QWidget* makeFlowsPart();
    QWidget* makeStepsPart();

    void listQps();
    void onQpChosen();
    void onRequestsChanged();
    void followSelection();
    void load(TidSubject subject);
    void showHistory(std::shared_ptr<const TidHistory> history, const QString& story);
    void showFlows();
    void showSteps();
    void goToPsn();
    Key<TidQp> chosenQp() const;
    /// The time that the flows are shown at, on their source's clock. Unknown for the end.
    Time moment() const;

    QComboBox* qps_ = nullptr;
    QLineEdit* psn_ = nullptr;
    RowTable* requests_ = nullptr;
    QLabel* story_ = nullptr;
    QLabel* flowsHeading_ = nullptr;
    QPushButton* toEnd_ = nullptr;
    RowTable* flows_ = nullptr;
    PsnChart* chart_ = nullptr;
    QCheckBox* onlyChanges_ = nullptr;
    RowTable* steps_ = nullptr;
    QSplitter* parts_ = nullptr;

    TidSubject subject_;
    std::shared_ptr<const TidHistory> history_;
    Time shownMoment_;
    JobSlot historyJob_;
    JobSlot psnJob_;
};

} // namespace rdmascope
