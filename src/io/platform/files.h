/* The file system, through POSIX. The formats never call these functions, and windows/ stands in
 * for what that system lacks. Returned strings and bytes are allocated in the arena that is passed.
 */
#ifndef GT_IO_PLATFORM_FILES_H
#define GT_IO_PLATFORM_FILES_H

#include "io/files.h"

/* Reads a whole regular file, and puts a zero after it. Errors do not name the path. */
gait_status gt_file_read(gt_arena *arena, const char *path, gt_bytes *bytes, gait_error *error);

/* Writes all the files completely, or leaves every path as it was. Errors name the path. */
gait_status gt_outputs_write(gt_arena *arena, const gt_outputs *outputs, gait_error *error);

/* Whether two paths lead to the same existing file. */
bool gt_file_same(const char *a, const char *b);

/* Fails with "cannot ACTION: " and the cause that errno holds. */
gait_status gt_file_fail(const char *action, gait_error *error);

/* The resolved path of an existing file or folder: absolute, and free of symbolic links. On
 * failure, sets errno and returns NULL. */
char *gt_path_resolve(gt_arena *arena, const char *path);

/* The resolved path of the folder that holds a file, which need not exist yet. Fails likewise. */
char *gt_path_folder(gt_arena *arena, const char *path);

/* Whether a resolved path is in or below a resolved folder. Nothing is inside a NULL folder. */
bool gt_path_is_inside(const char *path, const char *folder);

/* The relative path from one resolved folder to another: "", or ending in a slash. Between two
 * drives it is absolute. Returns NULL if memory runs out. */
char *gt_path_between(gt_arena *arena, const char *from, const char *to);

#endif
