/* Four lanes on SSE2. core/simd.h includes this once for each width that uses it. */

#include <emmintrin.h>

typedef __m128 gt_f4;

typedef struct gt_f8 {
    gt_f4 low, high;
} gt_f8;

GT_SIMD gt_f4 gt_f4_load(const float *from) {
    return _mm_loadu_ps(from);
}

GT_SIMD void gt_f4_store(float *to, gt_f4 a) {
    _mm_storeu_ps(to, a);
}

GT_SIMD gt_f4 gt_f4_splat(float x) {
    return _mm_set1_ps(x);
}

GT_SIMD gt_f4 gt_f4_add(gt_f4 a, gt_f4 b) {
    return _mm_add_ps(a, b);
}

GT_SIMD gt_f4 gt_f4_sub(gt_f4 a, gt_f4 b) {
    return _mm_sub_ps(a, b);
}

GT_SIMD gt_f4 gt_f4_mul(gt_f4 a, gt_f4 b) {
    return _mm_mul_ps(a, b);
}

GT_SIMD gt_f4 gt_f4_div(gt_f4 a, gt_f4 b) {
    return _mm_div_ps(a, b);
}

GT_SIMD gt_f4 gt_f4_sqrt(gt_f4 a) {
    return _mm_sqrt_ps(a);
}

GT_SIMD gt_f4 gt_f4_flip(gt_f4 a, gt_f4 by) {
    return _mm_xor_ps(a, _mm_and_ps(by, _mm_set1_ps(-0.0F)));
}

/* Unlike the float shuffle, the integer one preserves its source register, which saves a copy. */
GT_SIMD gt_f4 gt_f4_spread(gt_f4 a, int lane) {
    __m128i bits = _mm_castps_si128(a);
    if (lane == 0) return _mm_castsi128_ps(_mm_shuffle_epi32(bits, 0x00));
    if (lane == 1) return _mm_castsi128_ps(_mm_shuffle_epi32(bits, 0x55));
    if (lane == 2) return _mm_castsi128_ps(_mm_shuffle_epi32(bits, 0xAA));
    return _mm_castsi128_ps(_mm_shuffle_epi32(bits, 0xFF));
}

GT_SIMD gt_f8 gt_f8_tween(const int16_t *a, const int16_t *b, int32_t weights) {
    __m128i first = _mm_loadu_si128((const void *)a);
    __m128i second = _mm_loadu_si128((const void *)b);
    __m128i by = _mm_set1_epi32(weights);
    return (gt_f8){_mm_cvtepi32_ps(_mm_madd_epi16(_mm_unpacklo_epi16(first, second), by)),
                   _mm_cvtepi32_ps(_mm_madd_epi16(_mm_unpackhi_epi16(first, second), by))};
}
