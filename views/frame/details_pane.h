#pragma once

#include "views/frame/pane.h"
#include "views/frame/rich_text.h"

#include <QScrollArea>
#include <QVBoxLayout>

namespace rdmascope {

/// Describes the selected object, whatever its kind, in one order.
class DetailsPane : public Pane {
public:
    using HistogramFactory = std::function<QWidget*(const LatencyHistogram&)>;

    explicit DetailsPane(Workspace& workspace);

    /// The frame draws no plots itself.
    void setHistogramFactory(HistogramFactory factory) { makeHistogram_ = std::move(factory); }
    QString plainText() const { return head_->toPlainText() + '\n' + tail_->toPlainText(); }

protected:
    void refresh(Changes changes) override;

private:
    void present(Details details);
    void rebuild();

    QScrollArea* scroller_ = new QScrollArea;
    RichText* head_ = new RichText("Details");
    QVBoxLayout* histograms_ = new QVBoxLayout;
    RichText* tail_ = new RichText("Advice, related objects and trace lines");
    HistogramFactory makeHistogram_;
    ObjectRef described_;
    Details details_;
    std::vector<Link> links_;
    QString html_;
    JobSlot job_;
};

} // namespace rdmascope
