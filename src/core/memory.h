/* All of the library's memory comes from the host's allocator through these functions. Each returns
 * NULL when memory runs out. */
#ifndef GT_CORE_MEMORY_H
#define GT_CORE_MEMORY_H

#include <gait/base.h>

#define GT_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A copy of `allocator`, or malloc's if it is NULL. */
gait_allocator gt_allocator(const gait_allocator *allocator);

/* Allocates `count` zeroed items. A count of zero still returns a block. */
void *gt_alloc(const gait_allocator *allocator, size_t count, size_t size);

/* A copy of `count` items. */
void *gt_copy(const gait_allocator *allocator, const void *items, size_t count, size_t size);

/* A copy of a string; "" for NULL. */
char *gt_copy_text(const gait_allocator *allocator, const char *text);

/* Frees a block, which may be NULL. The allocator may itself lie inside the block. */
void gt_free(const gait_allocator *allocator, const void *block);

/* Returns `items`, or a larger replacement, with capacity for `wanted` items. Growth is geometric
 * and new items are zero. On failure, `items` and `capacity` are unchanged. */
void *gt_grow(const gait_allocator *allocator, void *items, int *capacity, int wanted, size_t size);

/* Allocations that are freed together, so that error paths need no cleanup of their own. */
typedef struct gt_arena {
    gait_allocator allocator;
    struct gt_arena_block *blocks;
} gt_arena;

enum { GT_ARENA_ALIGNMENT = 64 }; /* A cache line; enough for any SIMD type. */

gt_arena gt_arena_make(const gait_allocator *allocator);

/* `count` zeroed items, aligned to GT_ARENA_ALIGNMENT. */
void *gt_arena_alloc(gt_arena *arena, size_t count, size_t size);

void *gt_arena_copy(gt_arena *arena, const void *items, size_t count, size_t size);

/* Frees every block. The arena may itself lie inside one of them. If it does not, it can be
 * reused. */
void gt_arena_free(gt_arena *arena);

#define GT_ARENA_NEW(arena, type, count)                                                           \
    ((type *)gt_arena_alloc(arena, (size_t)(count), sizeof(type)))

#endif
