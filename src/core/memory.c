/* Overflow-checked allocation through the host's allocator, growable arrays and arenas. */
#include "core/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct gt_arena_block {
    struct gt_arena_block *next;
};

static void *allocate_with_malloc(void *context, size_t size) {
    (void)context;
    return malloc(size);
}

static void release_with_free(void *context, void *block) {
    (void)context;
    free(block);
}

gait_allocator gt_allocator(const gait_allocator *allocator) {
    return allocator ? *allocator : (gait_allocator){allocate_with_malloc, release_with_free, NULL};
}

/* Limits sizes to half the address space, so that adding a header cannot overflow. */
static bool allocation_fits(size_t count, size_t size) {
    return size == 0 || count <= SIZE_MAX / 2 / size;
}

static void *allocate_uninitialised(const gait_allocator *allocator, size_t count, size_t size) {
    if (!allocation_fits(count, size)) return NULL;
    gait_allocator from = gt_allocator(allocator);
    size_t bytes = count * size;
    return from.allocate(from.context, bytes > 0 ? bytes : 1);
}

void *gt_alloc(const gait_allocator *allocator, size_t count, size_t size) {
    void *block = allocate_uninitialised(allocator, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *gt_copy(const gait_allocator *allocator, const void *items, size_t count, size_t size) {
    void *block = allocate_uninitialised(allocator, count, size);
    if (block && count > 0) memcpy(block, items, count * size);
    return block;
}

char *gt_copy_text(const gait_allocator *allocator, const char *text) {
    if (!text) text = "";
    return gt_copy(allocator, text, strlen(text) + 1, 1);
}

void gt_free(const gait_allocator *allocator, const void *block) {
    gait_allocator to = gt_allocator(allocator);
    if (block) to.release(to.context, (void *)block);
}

void *gt_grow(const gait_allocator *allocator, void *items, int *capacity, int wanted,
              size_t size) {
    if (items && wanted <= *capacity) return items;
    int doubled = *capacity > INT_MAX / 2 ? INT_MAX : 2 * *capacity;
    int new_capacity = wanted > doubled ? wanted : doubled;
    void *larger = gt_alloc(allocator, (size_t)new_capacity, size);
    if (!larger) return NULL;
    if (items) memcpy(larger, items, (size_t)*capacity * size);
    gt_free(allocator, items);
    *capacity = new_capacity;
    return larger;
}

gt_arena gt_arena_make(const gait_allocator *allocator) {
    return (gt_arena){gt_allocator(allocator), NULL};
}

void *gt_arena_alloc(gt_arena *arena, size_t count, size_t size) {
    if (!allocation_fits(count, size)) return NULL;
    struct gt_arena_block *block =
        gt_alloc(&arena->allocator, 1, sizeof *block + GT_ARENA_ALIGNMENT + count * size);
    if (!block) return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    char *items = (char *)(block + 1);
    return items + (GT_ARENA_ALIGNMENT - (uintptr_t)items % GT_ARENA_ALIGNMENT);
}

void *gt_arena_copy(gt_arena *arena, const void *items, size_t count, size_t size) {
    void *block = gt_arena_alloc(arena, count, size);
    if (block && count > 0) memcpy(block, items, count * size);
    return block;
}

void gt_arena_free(gt_arena *arena) {
    gt_arena doomed = *arena;
    arena->blocks = NULL;
    while (doomed.blocks) {
        struct gt_arena_block *next = doomed.blocks->next;
        gt_free(&doomed.allocator, doomed.blocks);
        doomed.blocks = next;
    }
}
