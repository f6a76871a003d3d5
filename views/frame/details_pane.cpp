#include "views/frame/details_pane.h"

#include "views/frame/details_html.h"
#include "views/frame/labels.h"

namespace rdmascope {

DetailsPane::DetailsPane(Workspace& workspace) : Pane(workspace), job_(workspace.jobs(), "Describing") {
    setObjectName("details");
    setAccessibleName("Details pane");
    setMinimumWidth(240);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    column->setSpacing(pageMargin);
    column->addWidget(head_);
    column->addLayout(histograms_);
    column->addWidget(tail_);
    column->addStretch(1);
    scroller_->setWidget(content);
    scroller_->setWidgetResizable(true);
    scroller_->setFrameShape(QFrame::NoFrame);
    scroller_->setFocusPolicy(Qt::NoFocus);
    scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins({});
    whole->addWidget(scroller_);

    for (const RichText* text : {head_, tail_})
        connect(text, &RichText::anchorClicked, this, [this](const QUrl& address) {
            const std::size_t position = address.toString().toUInt();
            if (position < links_.size())
                this->workspace().follow(Link(links_[position]));
        });
    job_.onStopped = [this](const QString& message) {
        present({.title = "No details",
                 .tone = Tone::Muted,
                 .sentence = message.isEmpty() ? "Cancelled." : message.toStdString()});
    };
}

void DetailsPane::refresh(Changes changes) {
    const ObjectRef object = workspace().selection();
    const bool another = std::exchange(described_, object) != object;
    if (!object) {
        job_.cancel();
        present(
            {.title = "Nothing selected",
             .tone = Tone::Muted,
             .sentence = "Click a row or a bar to see what happened to it, what it belongs to, and its trace lines."});
    } else if (another || (changes & Change::Rows) || ((changes & Change::Range) && !details_.histograms.empty())) {
        const auto work = [trace = workspace().trace(), object, range = workspace().range()](Progress& progress) {
            return describe(*trace, object, range, progress);
        };
        job_.run(work, [this, another](Details details) {
            present(std::move(details));
            if (another)
                scroller_->verticalScrollBar()->setValue(0);
        });
    } else if (changes & Change::Theme) {
        rebuild();
    }
}

void DetailsPane::present(Details details) {
    details_ = std::move(details);
    rebuild();
}

void DetailsPane::rebuild() {
    const DetailsHtml html(details_, theme());
    links_ = html.links();
    // Unchanged text is left alone, so that it stays selected while a trace grows.
    if (std::exchange(html_, html.head() + html.tail()) != html.head() + html.tail()) {
        head_->setHtml(html.head());
        tail_->setHtml(html.tail());
        tail_->setVisible(!html.tail().isEmpty());
    }
    while (const std::unique_ptr<QLayoutItem> item{histograms_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    if (!makeHistogram_)
        return;
    for (const LatencyHistogram& histogram : details_.histograms) {
        QWidget* view = makeHistogram_(histogram);
        histograms_->addWidget(view);
        view->show(); // Now, with the text: the layout would show it a moment later.
    }
}

} // namespace rdmascope
