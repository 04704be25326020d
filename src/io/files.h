/* Files and their paths. What is handed out lies in the arena that is passed. */
#ifndef GT_IO_FILES_H
#define GT_IO_FILES_H

#include "core/error.h"
#include "core/memory.h"
#include "core/text.h"

typedef struct gt_bytes {
    unsigned char *data;
    size_t size;
} gt_bytes;

/* Reads a whole regular file, and puts a zero after it. Errors do not name the path. */
gait_status gt_file_read(gt_arena *arena, const char *path, gt_bytes *bytes, gait_error *error);

/* Reads `size` bytes from a descriptor, or all up to its end. False, with errno set, on a fault. */
bool gt_read_all(int file, void *bytes, size_t size, size_t *done);

bool gt_write_all(int file, const void *bytes, size_t size);

/* Whether two paths lead to one file that exists. */
bool gt_file_same(const char *a, const char *b);

typedef struct gt_output_file {
    const char *path;
    gt_bytes bytes;
} gt_output_file;

enum { GT_MOST_OUTPUTS = 3 }; /* a .gltf, its .bin and a sidecar */

/* Files that belong together. */
typedef struct gt_outputs {
    gt_output_file files[GT_MOST_OUTPUTS];
    int count;
} gt_outputs;

/* Writes all the files whole, or leaves every path as it was. Errors name the path. */
gait_status gt_outputs_write(gt_arena *arena, const gt_outputs *outputs, gait_error *error);

/* What follows the last slash. */
const char *gt_path_name(const char *path);

/* From the name's last dot on; the path's end if there is none. */
const char *gt_path_extension(const char *path);

/* The absolute path, with no links, of what exists; else NULL, with errno set. */
char *gt_path_resolve(gt_arena *arena, const char *path);

/* The same for the folder that a file is, or will be, in. */
char *gt_path_folder(gt_arena *arena, const char *path);

/* Whether a resolved path lies in or below a resolved folder, which may be NULL. */
bool gt_path_is_inside(const char *path, const char *folder);

/* The way from one resolved folder to another: "", or ending in a slash. NULL without memory. */
char *gt_path_between(gt_arena *arena, const char *from, const char *to);

/* Fails with errno's cause. `action` is as in "cannot read it". */
gait_status gt_file_fail(const char *action, gait_error *error);

#endif
