/* Files and folders, through POSIX. */
#include "platform/platform.h"
#include "text.h"

#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool make_folders_for(const char *path) {
    /* The folders that exist are skipped first, because a network path's server is not one. */
    const char *start = path + strlen(path);
    while (start > path &&
           (*start != '/' || !is_folder(format("%.*s/", (int)(start - path), path))))
        start--;
    for (const char *slash = strchr(start + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = format("%.*s", (int)(slash - path), path);
        int fault = mkdir(folder, 0777) == 0 ? 0 : errno;
        if (fault && !is_folder(folder))
            return FAIL("%s: cannot make this folder: %s", folder, strerror(fault));
    }
    return true;
}

bool is_regular_file(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

const char *resolved_path(const char *path) {
    char *resolved = realpath(path, NULL);
    const char *copy = resolved ? format("%s", resolved) : NULL;
    free(resolved);
    return copy;
}

const char *file_identity(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) return NULL;
    return format("%jx:%jx", (uintmax_t)facts.st_dev, (uintmax_t)facts.st_ino);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int list_folder(const char *path, const char ***names) {
    *names = NULL;
    DIR *listing = opendir(path);
    if (!listing) {
        report("%s: %s", path, strerror(errno));
        return -1;
    }
    const char **found = NULL;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_name[0] != '.') APPEND(found, count, format("%s", entry->d_name));
    closedir(listing);
    if (count > 0) qsort((void *)found, (size_t)count, sizeof *found, by_name);
    *names = found;
    return count;
}

enum { PIPE_GUESS = 4096 }; /* The first buffer size, in bytes, for a file of unknown size. */

/* Stops once there is more than `largest`. */
static char *read_stream(FILE *stream, size_t room, size_t largest, size_t *size) {
    char *bytes = allocate(room + 1, 1);
    *size = fread(bytes, 1, room, stream);
    while (*size == room && room <= largest) {
        room *= 2;
        bytes = memcpy(allocate(room + 1, 1), bytes, *size);
        *size += fread(bytes + *size, 1, room - *size, stream);
    }
    return bytes;
}

char *read_file(const char *path, size_t largest, size_t *size) {
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        report("%s: %s", path, strerror(errno));
        return NULL;
    }
    struct stat facts;
    char *bytes = NULL;
    *size = fstat(fileno(stream), &facts) == 0 ? (size_t)facts.st_size : 0;
    if (*size <= largest) bytes = read_stream(stream, *size + PIPE_GUESS, largest, size);
    const char *fault = ferror(stream) ? strerror(errno) : NULL;
    fclose(stream);
    if (*size > largest) fault = format("larger than the limit of %zu MiB", largest >> 20);
    if (fault) report("%s: %s", path, fault);
    return fault ? NULL : bytes;
}

struct lookup {
    void *tree;
};

typedef struct lookup_entry {
    const char *key;
    int value;
} lookup_entry;

static int by_key(const void *a, const void *b) {
    return strcmp(((const lookup_entry *)a)->key, ((const lookup_entry *)b)->key);
}

lookup *lookup_create(void) {
    return allocate(1, sizeof(lookup));
}

int lookup_get(const lookup *map, const char *key) {
    lookup_entry **found = (lookup_entry **)tfind(&(lookup_entry){key, 0}, &map->tree, by_key);
    return found ? (*found)->value : 0;
}

void lookup_set(lookup *map, const char *key, int value) {
    lookup_entry *entry = allocate(1, sizeof *entry);
    entry->key = format("%s", key);
    lookup_entry **found = (lookup_entry **)tsearch(entry, &map->tree, by_key);
    if (!found) exit(exit_code(FAIL("out of memory")));
    (*found)->value = value;
}
