/* An allocator that counts, and fails on demand. */
#ifndef TESTS_HEAP_H
#define TESTS_HEAP_H

#include "support/check.h"

typedef struct test_heap {
    gait_allocator allocator;
    long allocations; /* asked for so far */
    long live;        /* not yet released */
    long failing;     /* the allocation that fails, counted from 1; 0 for none */
} test_heap;

void heap_init(test_heap *heap);

/* Runs a job once for each of its allocations, failing that one. The job must free what it makes,
 * and report GAIT_ERROR_MEMORY; when nothing fails it must succeed. */
void assert_survives_no_memory(gait_status (*job)(const gait_allocator *allocator, void *context),
                               void *context);

#endif
