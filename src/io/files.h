/* Files as the formats see them: a name and bytes in memory. Nothing here touches a file system;
 * that is the job of platform/. */
#ifndef GT_IO_FILES_H
#define GT_IO_FILES_H

#include "core/text.h"

#include <string.h>

/* A file must be smaller than this, the most that a GLB's header can state. */
#define GT_MAX_FILE_BYTES UINT32_MAX

typedef struct gt_bytes {
    unsigned char *data;
    size_t size;
} gt_bytes;

typedef struct gt_file {
    const char *path;
    gt_bytes bytes;
} gt_file;

/* The most files of one save: a .gltf, its .bin and a sidecar. */
enum { GT_MAX_OUTPUTS = 3 };

/* The files that one save produces. They are written all together or not at all. */
typedef struct gt_outputs {
    gt_file files[GT_MAX_OUTPUTS];
    int count;
} gt_outputs;

/* The part of a path after its last slash or, on Windows, backslash. */
static inline const char *gt_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
#ifdef _WIN32
    const char *backslash = strrchr(slash ? slash : path, '\\');
    if (backslash) return backslash + 1;
#endif
    return slash ? slash + 1 : path;
}

/* The extension with its dot, or the end of the path if it has none. */
static inline const char *gt_path_extension(const char *path) {
    const char *dot = strrchr(gt_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

/* Passes a status through. If it is a failure, its message gains the file's path. */
static inline gait_status gt_with_path(gait_status status, const char *path, gait_error *error) {
    if (status != GAIT_OK) gt_error_within(error, "%s", path);
    return status;
}

#endif
