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

double gt_median_of_few(double *numbers, int count) {
    for (int i = 1; i < count; i++) {
        double number = numbers[i];
        int slot = i;
        for (; slot > 0 && numbers[slot - 1] > number; slot--)
            numbers[slot] = numbers[slot - 1];
        numbers[slot] = number;
    }
    return count > 0 ? numbers[(count - 1) / 2] : 0;
}
