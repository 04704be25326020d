/* malloc and free in the place of libc's, which are a fortieth of the module. libgait allocates few
 * blocks, mostly large, and never in a tick, so one list of the free ones is quick enough. */
#include <stdint.h>
#include <stdlib.h>

enum { PAGE_BYTES = 1 << 16, ALIGNMENT = 16 };

/* Memory ends here (Wasm.cmake), so that JavaScript reads every pointer as a positive number. */
static const size_t LARGEST = (size_t)1 << 31;

/* The header of every block. Free ones are listed in order of address. */
typedef struct block {
    _Alignas(ALIGNMENT) size_t size; /* with the header */
    struct block *next;
} block;

static block *free_blocks;

static block *after(block *of, size_t bytes) {
    return (block *)((char *)of + bytes);
}

static void join_with_next(block *first) {
    if (!first || !first->next || after(first, first->size) != first->next) return;
    first->size += first->next->size;
    first->next = first->next->next;
}

static void release(block *freed) {
    block *before = NULL, **link = &free_blocks;
    for (; *link && *link < freed; link = &before->next)
        before = *link;
    freed->next = *link;
    *link = freed;
    join_with_next(freed);
    join_with_next(before);
}

/* Cuts from the end of the first block that is large enough. */
static void *take(size_t size) {
    for (block **link = &free_blocks; *link; link = &(*link)->next) {
        block *found = *link;
        if (found->size < size) continue;
        found->size -= size;
        if (found->size == 0) *link = found->next;
        block *taken = after(found, found->size);
        taken->size = size;
        return taken + 1;
    }
    return NULL;
}

void *malloc(size_t size) {
    if (size >= LARGEST) return NULL;
    size = sizeof(block) + (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    void *taken = take(size);
    if (taken) return taken;

    /* Each growth costs the browser a collection, so ask for a quarter more if that can be had. */
    size_t needed = size / PAGE_BYTES + 1, pages = needed + __builtin_wasm_memory_size(0) / 4;
    size_t first = __builtin_wasm_memory_grow(0, pages);
    if (first == SIZE_MAX) first = __builtin_wasm_memory_grow(0, pages = needed);
    if (first == SIZE_MAX) return NULL;
    block *fresh = (block *)(first * PAGE_BYTES);
    fresh->size = pages * PAGE_BYTES;
    release(fresh);
    return take(size);
}

void free(void *memory) {
    if (memory) release((block *)memory - 1);
}
