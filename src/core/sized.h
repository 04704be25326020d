/* Structs that begin with their size, so that a program and a library of different versions agree
 * on the fields that both know. */
#ifndef GT_CORE_SIZED_H
#define GT_CORE_SIZED_H

#include "core/error.h"

/* Implements gait_x_init: fills the caller's `size` bytes from our `known` bytes of defaults. */
void gt_sized_init(void *theirs, size_t size, const void *defaults, size_t known);

/* Copies the caller's fields over `ours`, which holds the defaults. `theirs` may be NULL. Fails if
 * the caller did not run the init function of the type `name`. */
gait_status gt_sized_read(void *ours, size_t known, const void *theirs, const char *name,
                          gait_error *error);

/* Copies a result into the fields of the caller's initialised struct that both sides know. */
void gt_sized_write(void *theirs, const void *ours, size_t known);

/* Asserts that a field added later cannot land in what an older program treats as padding. */
#define GT_NO_TAIL_PADDING(type, last)                                                             \
    _Static_assert(offsetof(type, last) + sizeof(((type *)0)->last) == sizeof(type),               \
                   #type " has tail padding")

#endif
