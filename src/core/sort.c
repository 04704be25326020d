#include "core/sort.h"

#include <string.h>

static void merge_sort(gt_keyed *items, int count, gt_keyed *room) {
    if (count < 2) return;
    int half = count / 2;
    merge_sort(items, half, room);
    merge_sort(items + half, count - half, room);
    memcpy(room, items, (size_t)half * sizeof *items);
    for (int left = 0, right = half, to = 0; left < half; to++)
        items[to] =
            right < count && items[right].key < room[left].key ? items[right++] : room[left++];
}

bool gt_sort(const gait_allocator *allocator, gt_keyed *items, int count) {
    gt_keyed *room = gt_alloc(allocator, (size_t)count / 2, sizeof *room);
    if (!room) return false;
    merge_sort(items, count, room);
    gt_free(allocator, room);
    return true;
}
