/* Reading files, replacing them atomically, and resolving paths, through POSIX. See files.h. */
#include "io/platform/files.h"

#include <gait/io.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* How many temporary names to try. Other writers, running or killed, may have taken some. */
enum { MAX_NAME_ATTEMPTS = 1000 };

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

bool gt_read_all(int file, void *bytes, size_t size, size_t *done) {
    for (*done = 0; *done < size;) {
        ssize_t got = read(file, (char *)bytes + *done, size - *done);
        if (got == 0) break;
        if (got < 0 && errno != EINTR) return false;
        if (got > 0) *done += (size_t)got;
    }
    return true;
}

bool gt_write_all(int file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t put = write(file, (const char *)bytes + done, size - done);
        if (put < 0 && errno != EINTR) return false;
        if (put > 0) done += (size_t)put;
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
    bool done = gt_read_all(file, bytes->data, size, &bytes->size);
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

/* An output is first written under a temporary name, and then renamed over its target. */
typedef struct staged_file {
    const char *target; /* The resolved path, so that a symbolic link stays a link. */
    char *temporary;    /* The file with the new bytes. NULL before it exists and once renamed. */
    char *backup;       /* The target's old file, kept until all outputs are in place. Or NULL. */
    bool existed;       /* Whether the target existed before. */
    bool changed;       /* Whether the target has been moved away or replaced. */
} staged_file;

/* Creates an empty temporary file in the target's folder. Returns its descriptor, or -1. */
static int create_beside(gt_arena *arena, const char *target, char **name) {
    int folder_length = (int)(gt_path_name(target) - target);
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        char *path = gt_format(arena, "%.*s.gait-%ld-%d.tmp", folder_length, target, (long)getpid(),
                               attempt);
        if (!set_errno_if_null(path)) return -1;
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) *name = path;
        if (file >= 0 || errno != EEXIST) return file;
    }
    return -1;
}

static bool write_and_close(int file, gt_bytes bytes) {
    bool written = gt_write_all(file, bytes.data, bytes.size);
    return close(file) == 0 && written;
}

static gait_status stage(gt_arena *arena, const gt_file *output, staged_file *file,
                         gait_error *error) {
    struct stat info;
    file->existed = stat(output->path, &info) == 0;
    if (file->existed && !S_ISREG(info.st_mode))
        return GT_FAIL(error, GAIT_ERROR_IO, "cannot write it: it is %s",
                       S_ISDIR(info.st_mode) ? "a folder" : "not a regular file");
    /* A rename would replace a read-only file. The bits are checked too, as root may write any. */
    if (file->existed && (!(info.st_mode & 0222) || access(output->path, W_OK) != 0))
        return GT_FAIL(error, GAIT_ERROR_IO, "cannot write it: it is read-only");
    file->target = file->existed ? gt_path_resolve(arena, output->path) : output->path;
    int descriptor = file->target ? create_beside(arena, file->target, &file->temporary) : -1;
    if (descriptor >= 0 && file->existed) (void)fchmod(descriptor, info.st_mode & 0777);
    if (descriptor < 0 || !write_and_close(descriptor, output->bytes))
        return gt_file_fail("write it", error);
    return GAIT_OK;
}

/* Renames a file into place. The last needs no backup, as nothing can fail after it. */
static gait_status commit(gt_arena *arena, staged_file *file, bool last, gait_error *error) {
    if (file->existed && !last) {
        int backup = create_beside(arena, file->target, &file->backup);
        if (backup < 0 || close(backup) != 0 || rename(file->target, file->backup) != 0)
            return gt_file_fail("replace it", error);
        file->changed = true;
    }
    if (rename(file->temporary, file->target) != 0) return gt_file_fail("write it", error);
    file->temporary = NULL;
    file->changed = true;
    return GAIT_OK;
}

/* Removes the temporary files, and with `undo` puts the old target back. */
static void finish(const staged_file *file, bool undo) {
    if (file->temporary) (void)remove(file->temporary);
    if (undo && file->changed)
        (void)(file->backup ? rename(file->backup, file->target) : remove(file->target));
    else if (file->backup)
        (void)remove(file->backup);
}

gait_status gt_outputs_write(gt_arena *arena, const gt_outputs *outputs, gait_error *error) {
    staged_file files[GT_MAX_OUTPUTS] = {0};
    gait_status status = GAIT_OK;
    int count = outputs->count;
    for (int step = 0; step < 2 * count && status == GAIT_OK; step++) {
        int i = step % count;
        status = step < count ? stage(arena, &outputs->files[i], &files[i], error)
                              : commit(arena, &files[i], i == count - 1, error);
        if (status != GAIT_OK) gt_error_within(error, "%s", outputs->files[i].path);
    }
    for (int i = 0; i < count; i++)
        finish(&files[i], status != GAIT_OK);
    return status;
}

gait_status gait_file_write(const char *path, const void *bytes, size_t size, gait_error *error) {
    if (!path || (!bytes && size > 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "writing needs a path and bytes");
    gt_outputs outputs = {{{path, {(unsigned char *)bytes, size}}}, 1};
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode)) {
        /* A pipe or a device cannot be replaced, so it is written directly. */
        int file = open(path, O_WRONLY | O_CLOEXEC);
        if (file >= 0 && write_and_close(file, outputs.files[0].bytes)) return GAIT_OK;
        gait_status status = gt_file_fail("write it", error);
        gt_error_within(error, "%s", path);
        return status;
    }
    gt_arena arena = gt_arena_make(NULL);
    gait_status status = gt_outputs_write(&arena, &outputs, error);
    gt_arena_free(&arena);
    return status;
}
