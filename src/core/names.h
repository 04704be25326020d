/* Looks items up by name, and suggests the nearest names when that fails. */
#ifndef GT_CORE_NAMES_H
#define GT_CORE_NAMES_H

#include "core/error.h"

typedef struct gt_names {
    const char *kind; /* The noun for messages, such as "node" or "clip". */
    const void *owner;
    const char *(*name)(const void *owner, int index);
    int count;
} gt_names;

/* Finds the first of that name, or item N for "#N". A failure lists the nearest names. */
gait_status gt_names_find(const gt_names *names, const char *wanted, int *index, gait_error *error);

#endif
