/* A stable sort, so that ties fall alike on every platform, as qsort's do not. */
#ifndef GT_CORE_SORT_H
#define GT_CORE_SORT_H

#include "core/memory.h"

typedef struct gt_keyed {
    double key;
    int index;
} gt_keyed;

/* Sorts by rising key. False if there is no memory. */
bool gt_sort(const gait_allocator *allocator, gt_keyed *items, int count);

#endif
