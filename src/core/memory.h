/* Memory from the host's allocator. Every function here returns NULL when there is none. */
#ifndef GT_CORE_MEMORY_H
#define GT_CORE_MEMORY_H

#include <gait/base.h>

#define GT_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A copy of `allocator`, or malloc's if it is NULL. */
gait_allocator gt_allocator(const gait_allocator *allocator);

/* `count` zeroed items. A count of zero still gives a block. */
void *gt_alloc(const gait_allocator *allocator, size_t count, size_t size);

/* A copy of `count` items. */
void *gt_copy(const gait_allocator *allocator, const void *items, size_t count, size_t size);

/* A copy of a string; "" for NULL. */
char *gt_copy_text(const gait_allocator *allocator, const char *text);

/* Takes NULL, and an allocator that lies inside the block. */
void gt_free(const gait_allocator *allocator, const void *block);

/* Returns `items`, or a larger block in its place, with room for `wanted`. Growth is geometric and
 * new items are zero. After a failure, `items` and `capacity` are as they were. */
void *gt_grow(const gait_allocator *allocator, void *items, int *capacity, int wanted, size_t size);

/* Many blocks with one lifetime, which spares each failure its own cleaning up. */
typedef struct gt_arena {
    gait_allocator allocator;
    struct gt_arena_block *blocks;
} gt_arena;

enum { GT_ARENA_ALIGNMENT = 64 }; /* a cache line, and enough for any vector */

gt_arena gt_arena_make(const gait_allocator *allocator);

/* `count` zeroed items, aligned to GT_ARENA_ALIGNMENT. */
void *gt_arena_alloc(gt_arena *arena, size_t count, size_t size);

void *gt_arena_copy(gt_arena *arena, const void *items, size_t count, size_t size);

/* Frees every block. The arena may itself lie inside one; if not, it can be used again. */
void gt_arena_free(gt_arena *arena);

#define GT_ARENA_NEW(arena, type, count)                                                           \
    ((type *)gt_arena_alloc(arena, (size_t)(count), sizeof(type)))

#endif
