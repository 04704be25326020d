/* Reading files whole, and writing them whole or not at all. */
#include "io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_BYTES UINT32_MAX /* in a file: all that a GLB's header can count */

enum { MOST_TRIES = 1000 }; /* at a name that no other writer, running or killed, has taken */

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
    struct stat facts;
    if (fstat(file, &facts) != 0) return gt_file_fail("read it", error);
    if (!S_ISREG(facts.st_mode))
        return GT_FAIL(error, GAIT_ERROR_IO, "cannot read it: it is %s",
                       S_ISDIR(facts.st_mode) ? "a folder" : "not a regular file");
    if ((uintmax_t)facts.st_size >= MOST_BYTES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "it is past the limit of 4 GB");
    size_t size = (size_t)facts.st_size;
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

/* One output on its way. Each name is NULL while no file has it. */
typedef struct staged {
    const char *target; /* where the path leads, so that a link stays a link */
    char *fresh;        /* the new bytes */
    char *old;          /* what the target held, until all are in place */
    bool existed, placed;
} staged;

/* Makes an empty file beside the target. Returns its descriptor, or -1. */
static int create_beside(gt_arena *arena, const char *target, char **name) {
    for (int try = 0; try < MOST_TRIES; try++) {
        char *tried = gt_format(arena, "%.*s.gait-%ld-%d.tmp", (int)(gt_path_name(target) - target),
                                target, (long)getpid(), try);
        int file = tried ? open(tried, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
        if (file >= 0) *name = tried;
        if (file >= 0 || errno != EEXIST) return file;
    }
    return -1;
}

static bool write_and_close(int file, gt_bytes bytes) {
    bool written = gt_write_all(file, bytes.data, bytes.size);
    return close(file) == 0 && written;
}

static gait_status stage(gt_arena *arena, const gt_output_file *output, staged *file,
                         gait_error *error) {
    struct stat facts;
    file->existed = stat(output->path, &facts) == 0;
    if (file->existed && !S_ISREG(facts.st_mode))
        return GT_FAIL(error, GAIT_ERROR_IO, "cannot write it: it is %s",
                       S_ISDIR(facts.st_mode) ? "a folder" : "not a regular file");
    /* A rename would replace a read-only file. The bits are checked too, as root may write any. */
    if (file->existed && (!(facts.st_mode & 0222) || access(output->path, W_OK) != 0))
        return GT_FAIL(error, GAIT_ERROR_IO, "cannot write it: it is read-only");
    file->target = file->existed ? gt_path_resolve(arena, output->path) : output->path;
    int fresh = file->target ? create_beside(arena, file->target, &file->fresh) : -1;
    if (fresh >= 0 && file->existed) (void)fchmod(fresh, facts.st_mode & 0777);
    if (fresh < 0 || !write_and_close(fresh, output->bytes)) return gt_file_fail("write it", error);
    return GAIT_OK;
}

/* The last file needs no way back, as nothing can fail after it. */
static gait_status place(gt_arena *arena, staged *file, bool last, gait_error *error) {
    if (file->existed && !last) {
        int old = create_beside(arena, file->target, &file->old);
        if (old < 0 || close(old) != 0 || rename(file->target, file->old) != 0)
            return gt_file_fail("replace it", error);
        file->placed = true;
    }
    if (rename(file->fresh, file->target) != 0) return gt_file_fail("write it", error);
    file->fresh = NULL;
    file->placed = true;
    return GAIT_OK;
}

static void finish(const staged *file, bool undo) {
    if (file->fresh) (void)remove(file->fresh);
    if (undo && file->placed)
        (void)(file->old ? rename(file->old, file->target) : remove(file->target));
    else if (file->old)
        (void)remove(file->old);
}

gait_status gt_outputs_write(gt_arena *arena, const gt_outputs *outputs, gait_error *error) {
    staged files[GT_MOST_OUTPUTS] = {0};
    gait_status status = GAIT_OK;
    int count = outputs->count;
    for (int step = 0; step < 2 * count && status == GAIT_OK; step++) {
        int i = step % count;
        status = step < count ? stage(arena, &outputs->files[i], &files[i], error)
                              : place(arena, &files[i], i == count - 1, error);
        if (status != GAIT_OK) gt_error_within(error, "%s", outputs->files[i].path);
    }
    for (int i = 0; i < count; i++)
        finish(&files[i], status != GAIT_OK);
    return status;
}
