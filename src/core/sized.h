/* Structs that begin with their size, so that a program and a library of different ages agree on
 * the fields that both know. */
#ifndef GT_CORE_SIZED_H
#define GT_CORE_SIZED_H

#include "core/error.h"

/* For gait_x_init: fills the caller's `size` bytes from our `known` bytes of defaults. */
void gt_sized_init(void *theirs, size_t size, const void *defaults, size_t known);

/* Lays the caller's fields (NULL: none) over `ours`, which holds the defaults. Fails if the caller
 * did not run the init function of the struct, whose type is `name`. */
gait_status gt_sized_read(void *ours, size_t known, const void *theirs, const char *name,
                          gait_error *error);

/* Copies a result into as much of the caller's initialised struct as both know. */
void gt_sized_write(void *theirs, const void *ours, size_t known);

/* A field added later must not land in what an older program takes for padding. */
#define GT_NO_TAIL_PADDING(type, last)                                                             \
    _Static_assert(offsetof(type, last) + sizeof(((type *)0)->last) == sizeof(type),               \
                   #type " has tail padding")

#endif
