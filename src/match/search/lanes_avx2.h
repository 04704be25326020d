/* The vector operations of lanes.h, for AVX2. */
#include "core/simd.h"

#include <float.h>
#include <math.h>

enum { GT_SEARCH_LANES = 8 };

typedef __m256i gt_search_ints;
typedef __m256 gt_search_floats;

GT_SIMD gt_search_ints pairs_load(const void *from) {
    return _mm256_loadu_si256(from);
}

GT_SIMD gt_search_ints pairs_splat(int32_t pair) {
    return _mm256_set1_epi32(pair);
}

GT_SIMD gt_search_ints pairs_clamp(gt_search_ints a, gt_search_ints low, gt_search_ints high) {
    return _mm256_min_epi16(_mm256_max_epi16(a, low), high);
}

GT_SIMD gt_search_ints pairs_add_gap(gt_search_ints sum, gt_search_ints a, gt_search_ints b) {
    gt_search_ints gap = _mm256_sub_epi16(a, b);
    return _mm256_add_epi32(sum, _mm256_madd_epi16(gap, gap));
}

GT_SIMD gt_search_floats keys_from_sums(gt_search_ints sums, float beyond,
                                        const float *multipliers) {
    return _mm256_mul_ps(_mm256_add_ps(_mm256_cvtepi32_ps(sums), _mm256_set1_ps(beyond)),
                         _mm256_loadu_ps(multipliers));
}

GT_SIMD gt_search_floats keys_tag(gt_search_floats keys, gt_search_ints lanes) {
    gt_search_ints bits = _mm256_and_si256(
        _mm256_castps_si256(_mm256_min_ps(keys, _mm256_set1_ps(FLT_MAX))), _mm256_set1_epi32(~15));
    return _mm256_castsi256_ps(_mm256_or_si256(bits, lanes));
}

GT_SIMD gt_search_floats keys_above(gt_search_floats keys, float floor) {
    return _mm256_max_ps(keys, _mm256_and_ps(_mm256_cmp_ps(keys, _mm256_set1_ps(floor), _CMP_LE_OQ),
                                             _mm256_set1_ps(INFINITY)));
}

GT_SIMD gt_search_floats keys_min(gt_search_floats a, gt_search_floats b) {
    return _mm256_min_ps(a, b);
}

GT_SIMD float keys_least(gt_search_floats keys) {
    __m128 four = _mm_min_ps(_mm256_castps256_ps128(keys), _mm256_extractf128_ps(keys, 1));
    __m128 two = _mm_min_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_min_ss(two, _mm_shuffle_ps(two, two, 1)));
}
