/* Implements the test helpers of heap.h. */
#include "support/heap.h"

#include <stdlib.h>

static void *allocate(void *context, size_t size) {
    test_heap *heap = context;
    if (++heap->allocations == heap->failing) return NULL;
    heap->live++;
    return malloc(size);
}

static void release(void *context, void *block) {
    ((test_heap *)context)->live--;
    free(block);
}

void heap_init(test_heap *heap) {
    *heap = (test_heap){.allocator = {allocate, release, heap}};
}

void assert_survives_no_memory(gait_status (*job)(const gait_allocator *allocator, void *context),
                               void *context) {
    test_heap heap;
    heap_init(&heap);
    assert_ok(job(&heap.allocator, context));
    assert_int_equal(heap.live, 0);
    long allocations = heap.allocations;
    assert_true(allocations > 0);
    for (long failing = 1; failing <= allocations; failing++) {
        heap_init(&heap);
        heap.failing = failing;
        assert_int_equal(job(&heap.allocator, context), GAIT_ERROR_MEMORY);
        assert_int_equal(heap.live, 0);
    }
}
