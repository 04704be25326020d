/* What MinGW's C library lacks of POSIX, or gives another meaning. The build includes this header
 * first in the platform code of libgait-io and the command, which then runs on Windows as it is.
 *
 * Paths are in the process's code page, which the command's manifest makes UTF-8. */
#ifndef GT_IO_PLATFORM_WINDOWS_POSIX_H
#define GT_IO_PLATFORM_WINDOWS_POSIX_H

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Every file is opened with O_CLOEXEC, so this also keeps line ends from being translated. */
#define O_CLOEXEC (O_NOINHERIT | O_BINARY)
#define O_NONBLOCK 0

/* Sets errno from the last call to Windows, and returns -1. */
static inline int windows_fail(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
        errno = EACCES;
        break;
    case ERROR_SHARING_VIOLATION:
        errno = EBUSY;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    default:
        errno = EIO;
    }
    return -1;
}

/* Opens a file or a folder only to ask about it, so that no other program is kept from it. */
static inline HANDLE windows_peek(const char *path, DWORD flags) {
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

/* The C library's own gives every file the same st_ino, and refuses a folder that ends in a slash.
 */
struct windows_stat {
    uint64_t st_dev, st_ino;
    int64_t st_size;
    unsigned st_mode;
};

static inline int windows_describe(HANDLE file, struct windows_stat *facts) {
    *facts = (struct windows_stat){.st_mode = _S_IFCHR | 0666};
    if (GetFileType(file) != FILE_TYPE_DISK) return 0;
    BY_HANDLE_FILE_INFORMATION info;
    if (!GetFileInformationByHandle(file, &info)) return windows_fail();
    facts->st_dev = info.dwVolumeSerialNumber;
    facts->st_ino = (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow;
    facts->st_size = (int64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow;
    facts->st_mode = (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? _S_IFDIR : _S_IFREG) |
                     (info.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666);
    return 0;
}

static inline int windows_stat_with(const char *path, DWORD flags, struct windows_stat *facts) {
    HANDLE file = windows_peek(path, flags);
    if (file == INVALID_HANDLE_VALUE) return windows_fail();
    int result = windows_describe(file, facts);
    CloseHandle(file);
    return result;
}

static inline int windows_stat(const char *path, struct windows_stat *facts) {
    return windows_stat_with(path, 0, facts);
}

/* Always allocates its result, which has forward slashes: "C:/folder" or "//server/share". */
static inline char *windows_realpath(const char *path) {
    static const char local[] = "\\\\?\\";
    static const char network[] = "\\\\?\\UNC";
    HANDLE file = windows_peek(path, 0);
    if (file == INVALID_HANDLE_VALUE) {
        windows_fail();
        return NULL;
    }
    DWORD room = GetFinalPathNameByHandleA(file, NULL, 0, 0) + 1;
    char *final = calloc(room + sizeof network, 1);
    if (final && GetFinalPathNameByHandleA(file, final, room, 0) == 0) {
        windows_fail();
        free(final);
        final = NULL;
    }
    CloseHandle(file);
    if (!final) return NULL;
    char *start = final + strlen(local);
    if (strncmp(final, network, strlen(network)) == 0) {
        start = final + strlen(network) - 1;
        *start = '/';
    }
    for (char *slash = strchr(start, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    return memmove(final, start, strlen(start) + 1);
}

/* The C library's own never replaces a file. */
static inline int windows_rename(const char *from, const char *to) {
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : windows_fail();
}

#undef stat
#undef fstat
#define stat windows_stat
#define lstat(path, facts) windows_stat_with(path, FILE_FLAG_OPEN_REPARSE_POINT, facts)
#define fstat(file, facts) windows_describe((HANDLE)_get_osfhandle(file), facts)
#define realpath(path, null) windows_realpath(path)
#define rename windows_rename
#define mkdir(path, mode) mkdir(path)
#define fchmod(file, mode) 0 /* A new file takes its permissions from its folder. */
#define strerror_r(number, text, size) strerror_s(text, size, number)

#endif
