/* The one way in which gait writes a file: under a temporary name beside its target, which is then
 * renamed over it. A failure or a crash therefore never leaves half a file. */
#include "io/platform/files.h"

#include <gait/io.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* How many temporary names to try. Other writers, running or killed, may have taken some. */
enum { MAX_NAME_ATTEMPTS = 1000 };

typedef struct staged_file {
    const char *path;   /* As the caller named it. */
    const char *target; /* The resolved path, so that a symbolic link stays a link. */
    char *temporary;    /* The file with the new bytes. NULL before it exists and once renamed. */
    char *backup;       /* The target's old file, kept until all outputs are in place. Or NULL. */
    int descriptor;     /* Open while bytes are being written, and otherwise -1. */
    bool existed;       /* Whether the target existed before. */
    bool changed;       /* Whether the target has been moved away or replaced. */
} staged_file;

/* Creates an empty temporary file in the target's folder. Returns its descriptor, or -1. */
static int create_beside(gt_arena *arena, const char *target, char **name) {
    int folder_length = (int)(gt_path_name(target) - target);
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        char *path = gt_format(arena, "%.*s.gait-%ld-%d.tmp", folder_length, target, (long)getpid(),
                               attempt);
        if (!path) {
            errno = ENOMEM;
            return -1;
        }
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) *name = path;
        if (file >= 0 || errno != EEXIST) return file;
    }
    return -1;
}

/* Opens the temporary file. A pipe or a device cannot be replaced, so with `allows_streams` it is
 * opened itself. */
static gait_status stage(gt_arena *arena, staged_file *file, bool allows_streams,
                         gait_error *error) {
    struct stat info;
    file->existed = stat(file->path, &info) == 0;
    if (file->existed && !S_ISREG(info.st_mode)) {
        if (S_ISDIR(info.st_mode) || !allows_streams)
            return GT_FAIL(error, GAIT_ERROR_IO, "cannot write it: it is %s",
                           S_ISDIR(info.st_mode) ? "a folder" : "not a regular file");
        file->descriptor = open(file->path, O_WRONLY | O_CLOEXEC);
        return file->descriptor >= 0 ? GAIT_OK : gt_file_fail("write it", error);
    }
    /* A rename would replace a read-only file. The bits are checked too, as root may write any. */
    if (file->existed && (!(info.st_mode & 0222) || access(file->path, W_OK) != 0))
        return GT_FAIL(error, GAIT_ERROR_IO, "cannot write it: it is read-only");
    file->target = file->existed ? gt_path_resolve(arena, file->path) : file->path;
    if (file->target) file->descriptor = create_beside(arena, file->target, &file->temporary);
    if (file->descriptor < 0) return gt_file_fail("write it", error);
    if (file->existed) (void)fchmod(file->descriptor, info.st_mode & 0777);
    return GAIT_OK;
}

static gait_status append(const staged_file *file, const void *bytes, size_t size,
                          gait_error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t put = write(file->descriptor, (const char *)bytes + done, size - done);
        if (put < 0 && errno != EINTR) return gt_file_fail("write it", error);
        if (put > 0) done += (size_t)put;
    }
    return GAIT_OK;
}

/* Some file systems report a full disk only here. */
static gait_status close_staged(staged_file *file, gait_error *error) {
    int descriptor = file->descriptor;
    file->descriptor = -1;
    return descriptor < 0 || close(descriptor) == 0 ? GAIT_OK : gt_file_fail("write it", error);
}

/* Renames a file into place. The last needs no backup, as nothing can fail after it. */
static gait_status commit(gt_arena *arena, staged_file *file, bool last, gait_error *error) {
    if (!file->temporary) return GAIT_OK;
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
static void finish(staged_file *file, bool undo) {
    (void)close_staged(file, NULL);
    if (file->temporary) (void)remove(file->temporary);
    if (undo && file->changed)
        (void)(file->backup ? rename(file->backup, file->target) : remove(file->target));
    else if (file->backup)
        (void)remove(file->backup);
}

static gait_status stage_whole(gt_arena *arena, staged_file *file, gt_bytes bytes,
                               gait_error *error) {
    GT_TRY(stage(arena, file, false, error));
    GT_TRY(append(file, bytes.data, bytes.size, error));
    return close_staged(file, error);
}

gait_status gt_outputs_write(gt_arena *arena, const gt_outputs *outputs, gait_error *error) {
    staged_file files[GT_MAX_OUTPUTS];
    int count = outputs->count;
    for (int i = 0; i < count; i++)
        files[i] = (staged_file){.path = outputs->files[i].path, .descriptor = -1};
    gait_status status = GAIT_OK;
    for (int i = 0; i < count && status == GAIT_OK; i++)
        status = gt_with_path(stage_whole(arena, &files[i], outputs->files[i].bytes, error),
                              files[i].path, error);
    for (int i = 0; i < count && status == GAIT_OK; i++)
        status =
            gt_with_path(commit(arena, &files[i], i == count - 1, error), files[i].path, error);
    for (int i = 0; i < count; i++)
        finish(&files[i], status != GAIT_OK);
    return status;
}

struct gait_draft {
    gt_arena arena;
    staged_file file;
};

gait_status gait_draft_create(const char *path, const gait_allocator *allocator, gait_draft **draft,
                              gait_error *error) {
    if (draft) *draft = NULL;
    if (!path || !draft)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no path, or no output pointer for the draft");
    gt_arena arena = gt_arena_make(allocator);
    gait_draft *made = GT_ARENA_NEW(&arena, gait_draft, 1);
    if (!made) return GT_NO_MEMORY(error);
    made->arena = arena;
    made->file = (staged_file){.path = gt_format(&made->arena, "%s", path), .descriptor = -1};
    gait_status status =
        made->file.path ? stage(&made->arena, &made->file, true, error) : GT_NO_MEMORY(error);
    if (status == GAIT_OK)
        *draft = made;
    else
        gait_draft_destroy(made);
    return gt_with_path(status, path, error);
}

static gait_status check_draft_is_open(const gait_draft *draft, gait_error *error) {
    if (draft && draft->file.descriptor >= 0) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no draft, or one that has failed or is committed");
}

gait_status gait_draft_append(gait_draft *draft, const void *bytes, size_t size,
                              gait_error *error) {
    GT_TRY(check_draft_is_open(draft, error));
    if (!bytes && size > 0) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no bytes to write");
    gait_status status = append(&draft->file, bytes, size, error);
    /* A draft with a hole in it must never be committed. */
    if (status != GAIT_OK) (void)close_staged(&draft->file, NULL);
    return gt_with_path(status, draft->file.path, error);
}

gait_status gait_draft_commit(gait_draft *draft, gait_error *error) {
    GT_TRY(check_draft_is_open(draft, error));
    gait_status status = close_staged(&draft->file, error);
    if (status == GAIT_OK) status = commit(&draft->arena, &draft->file, true, error);
    return gt_with_path(status, draft->file.path, error);
}

void gait_draft_destroy(gait_draft *draft) {
    if (!draft) return;
    finish(&draft->file, false);
    gt_arena_free(&draft->arena);
}

gait_status gait_file_write(const char *path, const void *bytes, size_t size, gait_error *error) {
    gait_draft *draft;
    GT_TRY(gait_draft_create(path, NULL, &draft, error));
    gait_status status = gait_draft_append(draft, bytes, size, error);
    if (status == GAIT_OK) status = gait_draft_commit(draft, error);
    gait_draft_destroy(draft);
    return status;
}
