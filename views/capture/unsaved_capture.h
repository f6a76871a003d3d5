#pragma once

#include "views/capture/capture_service.h"

#include <QTemporaryDir>

namespace rdmascope {

/// The place of a recording for which the user has named no file. It is deleted with this object.
class UnsavedCapture {
public:
    UnsavedCapture();

    /// What to give the recorder as its output.
    std::string output() const;
    /// Copies the files, which keep what their names have for a host or for ".part". Returns the copies.
    /// It takes as long as the disk does. Throws FileError.
    static QStringList save(const std::vector<std::string>& files, const QString& chosenPath);

private:
    QTemporaryDir folder_;
};

} // namespace rdmascope
