/* The vector operations of lanes.h, for SSE2. */
#include "core/simd.h"

#include <float.h>
#include <math.h>

enum { GT_SEARCH_LANES = 4 };

typedef __m128i gt_search_ints;
typedef __m128 gt_search_floats;

GT_SIMD gt_search_ints pairs_load(const void *from) {
    return _mm_loadu_si128(from);
}

GT_SIMD gt_search_ints pairs_splat(int32_t pair) {
    return _mm_set1_epi32(pair);
}

GT_SIMD gt_search_ints pairs_clamp(gt_search_ints a, gt_search_ints low, gt_search_ints high) {
    return _mm_min_epi16(_mm_max_epi16(a, low), high);
}

GT_SIMD gt_search_ints pairs_add_gap(gt_search_ints sum, gt_search_ints a, gt_search_ints b) {
    gt_search_ints gap = _mm_sub_epi16(a, b);
    return _mm_add_epi32(sum, _mm_madd_epi16(gap, gap));
}

GT_SIMD gt_search_floats keys_from_sums(gt_search_ints sums, float beyond,
                                        const float *multipliers) {
    return _mm_mul_ps(_mm_add_ps(_mm_cvtepi32_ps(sums), _mm_set1_ps(beyond)),
                      _mm_loadu_ps(multipliers));
}

GT_SIMD gt_search_floats keys_tag(gt_search_floats keys, gt_search_ints lanes) {
    gt_search_ints bits = _mm_and_si128(_mm_castps_si128(_mm_min_ps(keys, _mm_set1_ps(FLT_MAX))),
                                        _mm_set1_epi32(~15));
    return _mm_castsi128_ps(_mm_or_si128(bits, lanes));
}

GT_SIMD gt_search_floats keys_above(gt_search_floats keys, float floor) {
    return _mm_max_ps(keys,
                      _mm_and_ps(_mm_cmple_ps(keys, _mm_set1_ps(floor)), _mm_set1_ps(INFINITY)));
}

GT_SIMD gt_search_floats keys_min(gt_search_floats a, gt_search_floats b) {
    return _mm_min_ps(a, b);
}

GT_SIMD float keys_least(gt_search_floats keys) {
    __m128 two = _mm_min_ps(keys, _mm_movehl_ps(keys, keys));
    return _mm_cvtss_f32(_mm_min_ss(two, _mm_shuffle_ps(two, two, 1)));
}
