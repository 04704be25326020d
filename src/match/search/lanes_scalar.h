/* The vector operations of lanes.h in plain C. The other versions must give the same bits. */
#include "core/simd.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { GT_SEARCH_LANES = 1 };

typedef union gt_search_ints {
    int32_t whole;
    int16_t pair[2];
} gt_search_ints;
typedef float gt_search_floats;

GT_SIMD gt_search_ints pairs_load(const void *from) {
    gt_search_ints a;
    memcpy(&a, from, sizeof a);
    return a;
}

GT_SIMD gt_search_ints pairs_splat(int32_t pair) {
    return (gt_search_ints){pair};
}

GT_SIMD gt_search_ints pairs_clamp(gt_search_ints a, gt_search_ints low, gt_search_ints high) {
    for (int i = 0; i < 2; i++) {
        if (a.pair[i] < low.pair[i]) a.pair[i] = low.pair[i];
        if (a.pair[i] > high.pair[i]) a.pair[i] = high.pair[i];
    }
    return a;
}

GT_SIMD gt_search_ints pairs_add_gap(gt_search_ints sum, gt_search_ints a, gt_search_ints b) {
    for (int i = 0; i < 2; i++)
        sum.whole += (a.pair[i] - b.pair[i]) * (a.pair[i] - b.pair[i]);
    return sum;
}

GT_SIMD gt_search_floats keys_from_sums(gt_search_ints sums, float beyond,
                                        const float *multipliers) {
    return ((float)sums.whole + beyond) * *multipliers;
}

GT_SIMD gt_search_floats keys_tag(gt_search_floats keys, gt_search_ints lanes) {
    int32_t bits;
    if (keys > FLT_MAX) keys = FLT_MAX;
    memcpy(&bits, &keys, sizeof bits);
    bits = (bits & ~15) | lanes.whole;
    memcpy(&keys, &bits, sizeof bits);
    return keys;
}

GT_SIMD gt_search_floats keys_above(gt_search_floats keys, float floor) {
    return keys > floor ? keys : INFINITY;
}

GT_SIMD gt_search_floats keys_min(gt_search_floats a, gt_search_floats b) {
    return a < b ? a : b;
}

GT_SIMD float keys_least(gt_search_floats keys) {
    return keys;
}
