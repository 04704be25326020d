/* A top-down merge sort. */
#include "core/sort.h"

#include <string.h>

static void merge_sort(gt_keyed *items, int count, gt_keyed *scratch) {
    if (count < 2) return;
    int half = count / 2;
    merge_sort(items, half, scratch);
    merge_sort(items + half, count - half, scratch);
    memcpy(scratch, items, (size_t)half * sizeof *items);
    for (int left = 0, right = half, to = 0; left < half; to++)
        items[to] = right < count && items[right].key < scratch[left].key ? items[right++]
                                                                          : scratch[left++];
}

bool gt_sort(const gait_allocator *allocator, gt_keyed *items, int count) {
    gt_keyed *scratch = gt_alloc(allocator, (size_t)count / 2, sizeof *scratch);
    if (!scratch) return false;
    merge_sort(items, count, scratch);
    gt_free(allocator, scratch);
    return true;
}
