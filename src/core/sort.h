/* A stable sort. Unlike qsort, it orders ties identically on every platform. */
#ifndef GT_CORE_SORT_H
#define GT_CORE_SORT_H

#include "core/memory.h"

typedef struct gt_keyed {
    double key;
    int index;
} gt_keyed;

/* Sorts by increasing key. Returns false if memory runs out. */
bool gt_sort(const gait_allocator *allocator, gt_keyed *items, int count);

/* The median of a few numbers, which it reorders. Of an even count it is the lower middle one, and
 * of none it is 0. The time is quadratic. */
double gt_median_of_few(double *numbers, int count);

#endif
