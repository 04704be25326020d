#include "files/paths.h"

#include "base/report.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_stem(const char *path) {
    return path_without_extension(path_name(path));
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *path_without_extension(const char *path) {
    return format("%.*s", (int)(path_extension(path) - path), path);
}

bool path_is(const char *path, const char *extensions) {
    const char *extension = path_extension(path);
    while (*extensions) {
        size_t length = strcspn(extensions, " ");
        if (strlen(extension) == length && strncasecmp(extension, extensions, length) == 0)
            return true;
        extensions += length + (extensions[length] == ' ');
    }
    return false;
}

const char *path_join(const char *folder, const char *name) {
    return format("%s%s%s", folder, *path_name(folder) ? "/" : "", name);
}

bool is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool make_folders_for(const char *path) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = format("%.*s", (int)(slash - path), path);
        int fault = mkdir(folder, 0777) == 0 ? 0 : errno;
        if (fault && !is_folder(folder))
            return FAIL("%s: cannot make this folder: %s", folder, strerror(fault));
    }
    return true;
}
