/* Looks items up by name, and suggests the nearest names when that fails. */
#ifndef GT_CORE_NAMES_H
#define GT_CORE_NAMES_H

#include "core/error.h"
#include "core/memory.h"

typedef struct gt_names {
    const char *kind; /* The noun for messages, such as "node" or "clip". */
    const void *owner;
    const char *(*name)(const void *owner, int index);
    int count;
} gt_names;

/* Finds the first of that name, or item N for "#N". A failure lists the nearest names. */
gait_status gt_names_find(const gt_names *names, const char *wanted, int *index, gait_error *error);

/* FNV-1a of `size` bytes. */
uint64_t gt_name_hash(const char *bytes, size_t size);

/* A hash table from names to indices. It points at the names, and does not copy them. */
typedef struct gt_name_table {
    struct gt_name_slot *slots;
    size_t capacity;
} gt_name_table;

/* Makes room for `count` different names. */
gait_status gt_name_table_init(gt_name_table *table, gt_arena *arena, size_t count,
                               gait_error *error);

/* Returns a name's index, or GAIT_NONE. */
int gt_name_table_find(const gt_name_table *table, const char *name);

/* Returns a pointer to a name's index, for the caller to set. A new name is added with GAIT_NONE.
 */
int *gt_name_table_at(gt_name_table *table, const char *name);

#endif
