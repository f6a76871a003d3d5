#include "model/store/descriptor_database.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rdmascope {
namespace {

struct DescriptorFile : sqlite3_file {
    int descriptor;
    int writeError;
    int unsyncedBytes;
};

DescriptorFile& fileOf(sqlite3_file* file) {
    return *static_cast<DescriptorFile*>(file);
}

int readPage(sqlite3_file* file, void* into, int size, sqlite3_int64 offset) {
    char* const bytes = static_cast<char*>(into);
    const ssize_t got = TEMP_FAILURE_RETRY(pread(fileOf(file).descriptor, bytes, static_cast<size_t>(size), offset));
    if (got < 0)
        return SQLITE_IOERR_READ;
    std::fill(bytes + got, bytes + size, 0);
    return got == size ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

int writePage(sqlite3_file* opened, const void* from, int size, sqlite3_int64 offset) {
    DescriptorFile& file = fileOf(opened);
    for (ssize_t done = 0; done < size;) {
        const ssize_t written = TEMP_FAILURE_RETRY(pwrite(file.descriptor, static_cast<const char*>(from) + done,
                                                          static_cast<size_t>(size - done), offset + done));
        if (written < 0) {
            file.writeError = errno;
            return SQLITE_IOERR_WRITE;
        }
        done += written;
    }
    // The disk works while the rest is written, which leaves little to wait for at the end.
    constexpr int writeBackBytes = 8 << 20;
    if ((file.unsyncedBytes += size) >= writeBackBytes) {
        sync_file_range(file.descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
        file.unsyncedBytes = 0;
    }
    return SQLITE_OK;
}

constexpr sqlite3_io_methods descriptorMethods{
    .iVersion = 1,
    .xClose = [](sqlite3_file* file) { return close(fileOf(file).descriptor) == 0 ? SQLITE_OK : SQLITE_IOERR_CLOSE; },
    .xRead = readPage,
    .xWrite = writePage,
    .xTruncate =
        [](sqlite3_file* file, sqlite3_int64 size) {
            return ftruncate(fileOf(file).descriptor, size) == 0 ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
        },
    .xSync = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xFileSize =
        [](sqlite3_file* file, sqlite3_int64* size) {
            struct stat status {};
            const bool isKnown = fstat(fileOf(file).descriptor, &status) == 0;
            *size = status.st_size;
            return isKnown ? SQLITE_OK : SQLITE_IOERR_FSTAT;
        },
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xCheckReservedLock = [](sqlite3_file*, int* isLocked) { return *isLocked = 0; },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return 4096; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return 0; },
};

/// A database's name is the number of its descriptor.
int openFile(sqlite3_vfs*, const char* name, sqlite3_file* opened, int flags, int* flagsUsed) {
    opened->pMethods = nullptr;
    if (!name) { // For sorting.
        sqlite3_vfs* usual = sqlite3_vfs_find(nullptr);
        return usual->xOpen(usual, name, opened, flags, flagsUsed);
    }
    const int own = (flags & SQLITE_OPEN_MAIN_DB) != 0 ? fcntl(std::stoi(name), F_DUPFD_CLOEXEC, 0) : -1;
    if (own < 0)
        return SQLITE_CANTOPEN;
    fileOf(opened) = {{&descriptorMethods}, own, 0, 0};
    if (flagsUsed)
        *flagsUsed = flags;
    return SQLITE_OK;
}

sqlite3_vfs descriptorFileSystem() {
    sqlite3_vfs system = *sqlite3_vfs_find(nullptr);
    system.zName = "descriptor";
    system.szOsFile = std::max<int>(system.szOsFile, sizeof(DescriptorFile));
    system.xOpen = openFile;
    system.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_OK; };
    system.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) { return *exists = 0; };
    system.xFullPathname = [](sqlite3_vfs*, const char* name, int size, char* full) {
        sqlite3_snprintf(size, full, "%s", name);
        return SQLITE_OK;
    };
    return system;
}

} // namespace

Database openDatabaseIn(int descriptor, int flags) {
    static sqlite3_vfs system = descriptorFileSystem();
    [[maybe_unused]] static const int registered = sqlite3_vfs_register(&system, 0);
    // Unless it knows that a file cannot change, SQLite reads its header again for every blob.
    const char* options = (flags & SQLITE_OPEN_READONLY) != 0 ? "?immutable=1" : "";
    return {"file:" + std::to_string(descriptor) + options, flags | SQLITE_OPEN_URI, system.zName};
}

int lastWriteError(const Database& database) {
    sqlite3_file* file = nullptr;
    sqlite3_file_control(database.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    return file && file->pMethods == &descriptorMethods ? fileOf(file).writeError : 0;
}

} // namespace rdmascope
