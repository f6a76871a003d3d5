#include "views/frame/linked_text.h"

#include "views/frame/labels.h"

namespace rdmascope {

QString Markup::plain(std::string_view text) {
    return qtText(text).toHtmlEscaped();
}

QString Markup::bold(const QString& html) {
    return "<span style='font-weight:600'>" + html + "</span>";
}

QString Markup::toned(std::string_view text, Tone tone) const {
    if (tone == Tone::Plain)
        return plain(text);
    const QString sign = tone == Tone::Error     ? "✕&nbsp;"
                         : tone == Tone::Warning ? "▲&nbsp;"
                         : tone == Tone::Good    ? "✓&nbsp;"
                                                 : "";
    return "<span style='color:" + theme_.color(tone).name() + "'>" + sign + plain(text) + "</span>";
}

QString Markup::linked(const QString& html, const Link& link, bool isQuiet) {
    if (!link)
        return html;
    links_.push_back(link);
    const QString style = isQuiet ? theme_.text().name() + "; text-decoration:none" : theme_.accent().name();
    return QString("<a href='%1' style='color:%2'>").arg(links_.size() - 1).arg(style) + html + "</a>";
}

LinkedText::LinkedText(Workspace& workspace, const QString& accessibleName) : RichText(accessibleName) {
    connect(this, &RichText::anchorClicked, this, [this, &workspace](const QUrl& address) {
        if (const std::size_t position = address.toString().toUInt(); position < links_.size())
            workspace.follow(Link(links_[position]));
    });
}

void LinkedText::setContent(const QString& html, const Markup& markup) {
    links_ = markup.links();
    // Without a link, Tab would stop here and show nothing.
    setFocusPolicy(links_.empty() ? Qt::ClickFocus : Qt::StrongFocus);
    if (std::exchange(html_, html) != html)
        setHtml(html);
}

} // namespace rdmascope
