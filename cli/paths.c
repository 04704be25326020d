/* Takes paths apart, joins them and compares them. */
#include "paths.h"

#include "platform/platform.h"
#include "text.h"

#include <ctype.h>
#include <string.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *path_without_extension(const char *path) {
    return format("%.*s", (int)(path_extension(path) - path), path);
}

const char *path_join(const char *folder, const char *name) {
    return format("%s%s%s", folder, *path_name(folder) ? "/" : "", name);
}

bool path_is(const char *path, const char *extensions) {
    char *wanted = format(" %s ", path_extension(path));
    for (char *letter = wanted; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return !strchr(path_extension(path), ' ') && strstr(format(" %s ", extensions), wanted);
}

bool same_file(const char *a, const char *b) {
    const char *first = a ? file_identity(a) : NULL;
    const char *second = b ? file_identity(b) : NULL;
    return first && second && strcmp(first, second) == 0;
}

bool names_folder(const char *path, bool many) {
    return many || !*path_name(path) || is_folder(path);
}
