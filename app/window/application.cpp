#include "app/window/application.h"

#include "model/events/errors.h"

#include <QApplication>

#include <clocale>

namespace rdmascope {
namespace {

/// Off screen, Qt's remarks about the desktop that it lacks are only noise.
void printOnlyFailures(QtMsgType type, const QMessageLogContext&, const QString& message) {
    if (type == QtCriticalMsg || type == QtFatalMsg)
        std::fprintf(stderr, "rdmascope: %s\n", qPrintable(message));
}

} // namespace

std::unique_ptr<QApplication> makeApplication(Screen screen) {
    if (screen == Screen::Offscreen) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");
        qInstallMessageHandler(printOnlyFailures);
    } else if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                   qEnvironmentVariableIsEmpty)) {
        throw FileError(
            "There is no display to open the window on. 'rdmascope summary' and 'rdmascope screenshot' need none.");
    }
    // Qt keeps these, and gets none of the real arguments.
    static char name[] = "rdmascope";
    static char* arguments[] = {name, nullptr};
    static int count = 1;
    QApplication::setApplicationName(name);
    QApplication::setOrganizationName(name);
    QApplication::setApplicationVersion(RDMASCOPE_VERSION);
    QApplication::setDesktopFileName(name);
    auto application = std::make_unique<QApplication>(count, arguments);
    std::setlocale(LC_NUMERIC, "C"); // Qt takes the user's, and libtraceevent and SQLite print numbers with it.
    return application;
}

} // namespace rdmascope
