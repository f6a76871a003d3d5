#pragma once

#include "app/live/recorder_service.h"
#include "app/window/assemble.h"
#include "tests/record/made_up_host.h"
#include "views/capture/capture_controller.h"

namespace rdmascope {

/// The real window, whose recorder plays a file again and again at so many events a second.
struct LiveWindow {
    LiveWindow(const std::string& file, const std::string& rate, std::int64_t mostLiveEvents = mostEventsShownLive)
        : settings(QString::fromStdString(host.path("/settings.ini")), QSettings::IniFormat),
          window(assembleWindow(theme, settings, makeRecorderService(host.replaying(file, rate), mostLiveEvents))),
          workspace(window->workspace()) {
        settings.setValue("capture/folder", QString::fromStdString(host.path("/")));
        setenv("XDG_CACHE_HOME", host.path("/cache").c_str(), 1);
        for (QObject* child : window->children())
            if (auto* found = dynamic_cast<CaptureController*>(child))
                capture = found;
        window->show();
    }

    MadeUpHost host;
    Theme theme{Theme::Mode::Light};
    QSettings settings;
    std::unique_ptr<MainWindow> window;
    Workspace& workspace;
    CaptureController* capture = nullptr;
};

} // namespace rdmascope
