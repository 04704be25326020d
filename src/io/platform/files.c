/* Reading files and resolving paths, through POSIX. See files.h. */
#include "io/platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Passes a new string through, and sets errno as libc would if there was no memory for it. */
static char *set_errno_if_null(char *text) {
    if (!text) errno = ENOMEM;
    return text;
}

gait_status gt_file_fail(const char *action, gait_error *error) {
    char cause[128] = "";
    if (errno == ENOMEM) return GT_NO_MEMORY(error);
    (void)strerror_r(errno, cause, sizeof cause);
    return GT_FAIL(error, GAIT_ERROR_IO, "cannot %s: %s", action, cause);
}

/* Reads `size` bytes, or fewer if the file ends. On failure, sets errno and returns false. */
static bool read_all(int file, void *bytes, size_t size, size_t *done) {
    for (*done = 0; *done < size;) {
        ssize_t got = read(file, (char *)bytes + *done, size - *done);
        if (got == 0) break;
        if (got < 0 && errno != EINTR) return false;
        if (got > 0) *done += (size_t)got;
    }
    return true;
}

static gait_status read_open(gt_arena *arena, int file, gt_bytes *bytes, gait_error *error) {
    struct stat info;
    if (fstat(file, &info) != 0) return gt_file_fail("read it", error);
    if (!S_ISREG(info.st_mode))
        return GT_FAIL(error, GAIT_ERROR_IO, "cannot read it: it is %s",
                       S_ISDIR(info.st_mode) ? "a folder" : "not a regular file");
    if ((uintmax_t)info.st_size >= GT_MAX_FILE_BYTES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "it is past the limit of 4 GB");
    size_t size = (size_t)info.st_size;
    *bytes = (gt_bytes){gt_arena_alloc(arena, size + 1, 1), 0};
    if (!bytes->data) return GT_NO_MEMORY(error);
    bool done = read_all(file, bytes->data, size, &bytes->size);
    return done ? GAIT_OK : gt_file_fail("read it", error);
}

gait_status gt_file_read(gt_arena *arena, const char *path, gt_bytes *bytes, gait_error *error) {
    /* Opening a pipe would otherwise wait for its writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return gt_file_fail("read it", error);
    gait_status status = read_open(arena, file, bytes, error);
    close(file);
    return status;
}

bool gt_file_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *gt_path_resolve(gt_arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved) return NULL;
    char *copy = gt_format(arena, "%s", resolved);
    free(resolved);
    return set_errno_if_null(copy);
}

char *gt_path_folder(gt_arena *arena, const char *path) {
    char *folder = gt_format(arena, "%.*s.", (int)(gt_path_name(path) - path), path);
    return set_errno_if_null(folder) ? gt_path_resolve(arena, folder) : NULL;
}

bool gt_path_is_inside(const char *path, const char *folder) {
    if (!folder) return false;
    if (strcmp(folder, "/") == 0) return true;
    size_t length = strlen(folder);
    if (length > 0 && folder[length - 1] == '/') length--; /* The root of a drive, such as "C:/". */
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

char *gt_path_between(gt_arena *arena, const char *from, const char *to) {
    size_t size = 2 * strlen(from) + strlen(to) + 2;
    char *ancestor = gt_format(arena, "%s", from);
    char *relative = gt_arena_alloc(arena, size, 1);
    if (!ancestor || !relative) return NULL;
    while (!gt_path_is_inside(to, ancestor)) {
        char *slash = strrchr(ancestor, '/');
        /* No relative path leads from one drive to another. */
        if (!slash) return gt_format(arena, "%s/", to);
        *slash = '\0';
        gt_append(relative, size, "../");
    }
    const char *rest = to + strlen(ancestor);
    rest += *rest == '/';
    if (*rest) gt_append(relative, size, "%s/", rest);
    return relative;
}
