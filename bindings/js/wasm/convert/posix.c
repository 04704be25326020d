/* The POSIX functions that take a path, over the file system of the JavaScript host
 * (src/convert/system.ts). With them, the platform code of libgait-io and the command runs as it
 * is.
 *
 * wasi-libc's own versions reach only folders that were opened in advance, and know no real paths,
 * permissions or drive letters. Defining all that are used keeps those out of the link. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wasi/libc.h>

#define IMPORTED(name) __attribute__((import_module("system"), import_name(#name)))

typedef struct host_status {
    uint64_t device, inode, size, mode;
} host_status;

/* Each returns a number that is not negative, or else an errno value negated. */
IMPORTED(open) int host_open(const char *path, const char *flags);
IMPORTED(status) int host_status_at(const char *path, int follows_links, host_status *status);
IMPORTED(descriptorStatus) int host_descriptor_status(int descriptor, host_status *status);
IMPORTED(resolve) int host_resolve(const char *path, char *resolved, size_t room);
IMPORTED(openFolder) int host_open_folder(const char *path);
IMPORTED(nextName) int host_next_name(int folder, char *name, size_t room); /* 0 at the end. */
IMPORTED(rename) int host_rename(const char *from, const char *to);
IMPORTED(remove) int host_remove(const char *path);
IMPORTED(makeFolder) int host_make_folder(const char *path);
IMPORTED(checkWritable) int host_check_writable(const char *path);
IMPORTED(setMode) int host_set_mode(int descriptor, int mode);
IMPORTED(isTerminal) int host_is_terminal(int descriptor);
IMPORTED(processId) int host_process_id(void);

static int with_errno(int result) {
    if (result >= 0) return result;
    errno = -result;
    return -1;
}

/* See OpenFlags in system.ts. */
static const char *spell_flags(int flags) {
    if (!(flags & O_WRONLY)) return flags & O_NONBLOCK ? "peek" : "r";
    if (flags & O_APPEND) return "a";
    return flags & O_EXCL ? "wx" : "w";
}

/* fopen calls this. */
int __wasilibc_open_nomode(const char *path, int oflag) {
    return with_errno(host_open(path, spell_flags(oflag)));
}

int open(const char *path, int flags, ...) {
    return __wasilibc_open_nomode(path, flags);
}

static int fill_stat(int result, const host_status *from, struct stat *to) {
    if (with_errno(result) < 0) return -1;
    *to = (struct stat){.st_dev = from->device,
                        .st_ino = from->inode,
                        .st_size = (off_t)from->size,
                        .st_mode = (mode_t)from->mode};
    return 0;
}

int stat(const char *restrict path, struct stat *restrict facts) {
    host_status status;
    return fill_stat(host_status_at(path, 1, &status), &status, facts);
}

int lstat(const char *restrict path, struct stat *restrict facts) {
    host_status status;
    return fill_stat(host_status_at(path, 0, &status), &status, facts);
}

int fstat(int descriptor, struct stat *facts) {
    host_status status;
    return fill_stat(host_descriptor_status(descriptor, &status), &status, facts);
}

char *realpath(const char *restrict path, char *restrict resolved) {
    char buffer[PATH_MAX];
    if (with_errno(host_resolve(path, buffer, sizeof buffer)) < 0) return NULL;
    return resolved ? memcpy(resolved, buffer, strlen(buffer) + 1) : strdup(buffer);
}

struct _DIR {
    int folder;
    struct dirent *entry;
};

DIR *opendir(const char *path) {
    int folder = with_errno(host_open_folder(path));
    DIR *listing = folder < 0 ? NULL : malloc(sizeof *listing + sizeof(struct dirent) + PATH_MAX);
    if (listing) *listing = (DIR){folder, (struct dirent *)(listing + 1)};
    return listing;
}

struct dirent *readdir(DIR *listing) {
    int length = with_errno(host_next_name(listing->folder, listing->entry->d_name, PATH_MAX));
    return length > 0 ? listing->entry : NULL;
}

int closedir(DIR *listing) {
    free(listing);
    return 0;
}

int rename(const char *from, const char *to) {
    return with_errno(host_rename(from, to));
}

int remove(const char *path) {
    return with_errno(host_remove(path));
}

int mkdir(const char *path, mode_t mode) {
    (void)mode;
    return with_errno(host_make_folder(path));
}

/* gait asks only about W_OK. */
int access(const char *path, int mode) {
    (void)mode;
    return with_errno(host_check_writable(path));
}

int fchmod(int descriptor, mode_t mode) {
    return with_errno(host_set_mode(descriptor, (int)mode));
}

int isatty(int descriptor) {
    return host_is_terminal(descriptor) > 0;
}

pid_t getpid(void) {
    return host_process_id();
}
