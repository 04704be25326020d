/* What lets a program and a library of different versions work together: the version string, and
 * structs that begin with their size. */
#include "core/sized.h"

#include <gait/base.h>

#include <string.h>

const char *gait_version(void) {
    return GAIT_VERSION;
}

enum { LARGEST_STRUCT = 4096 }; /* In bytes. A larger size must be uninitialised memory. */

static size_t declared_size(const void *sized) {
    return *(const size_t *)sized;
}

/* Copies the fields after the size that both structs have. */
static void copy_common_fields(void *to, const void *from, size_t a, size_t b) {
    size_t shared = a < b ? a : b;
    if (shared <= sizeof(size_t)) return;
    memcpy((size_t *)to + 1, (const size_t *)from + 1, shared - sizeof(size_t));
}

void gt_sized_init(void *theirs, size_t size, const void *defaults, size_t known) {
    if (!theirs || size < sizeof(size_t)) return;
    memset(theirs, 0, size);
    *(size_t *)theirs = size;
    copy_common_fields(theirs, defaults, size, known);
}

gait_status gt_sized_read(void *ours, size_t known, const void *theirs, const char *name,
                          gait_error *error) {
    if (!theirs) return GAIT_OK;
    if (declared_size(theirs) < sizeof(size_t) || declared_size(theirs) > LARGEST_STRUCT)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%s: call %s_init on it first", name, name);
    copy_common_fields(ours, theirs, declared_size(theirs), known);
    return GAIT_OK;
}

void gt_sized_write(void *theirs, const void *ours, size_t known) {
    if (theirs) copy_common_fields(theirs, ours, declared_size(theirs), known);
}
