#pragma once

#include "views/frame/theme.h"

#include <QString>

namespace rdmascope {

/// Details as rich text, in the two parts that stand above and below the histograms.
class DetailsHtml {
public:
    DetailsHtml(const Details& details, const Theme& theme);

    const QString& head() const { return head_; }
    const QString& tail() const { return tail_; }
    /// An anchor's address is its position here.
    const std::vector<Link>& links() const { return links_; }

private:
    QString linked(const QString& html, const Link& link);
    QString colored(std::string_view text, Tone tone) const;
    QString heading(const QString& text) const;
    QString factsTable(const std::vector<Fact>& facts);
    QString traceLine(const TraceLine& line);

    const Theme& theme_;
    std::vector<Link> links_;
    QString head_;
    QString tail_;
};

} // namespace rdmascope
