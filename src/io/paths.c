/* Taking paths apart, and finding where they lead. */
#include "io/files.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *gt_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *gt_path_extension(const char *path) {
    const char *dot = strrchr(gt_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

char *gt_path_resolve(gt_arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved) return NULL;
    char *copy = gt_format(arena, "%s", resolved);
    free(resolved);
    return copy;
}

char *gt_path_folder(gt_arena *arena, const char *path) {
    char *folder = gt_format(arena, "%.*s.", (int)(gt_path_name(path) - path), path);
    return folder ? gt_path_resolve(arena, folder) : NULL;
}

bool gt_path_is_inside(const char *path, const char *folder) {
    if (!folder) return false;
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

char *gt_path_between(gt_arena *arena, const char *from, const char *to) {
    size_t size = 2 * strlen(from) + strlen(to) + 2;
    char *shared = gt_format(arena, "%s", from), *way = gt_arena_alloc(arena, size, 1);
    if (!shared || !way) return NULL;
    while (!gt_path_is_inside(to, shared)) {
        *strrchr(shared, '/') = '\0';
        gt_append(way, size, "../");
    }
    const char *rest = to + strlen(shared);
    rest += *rest == '/';
    if (*rest) gt_append(way, size, "%s/", rest);
    return way;
}
