/* Four lanes on SSE2. core/simd.h includes this once for each width that uses it. */

#include <emmintrin.h>

typedef __m128 gt_f4;

typedef __m128i gt_i4;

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

GT_SIMD void gt_f4_transpose(gt_f4 *four) {
    gt_f4 first_ab = _mm_unpacklo_ps(four[0], four[1]);
    gt_f4 first_cd = _mm_unpacklo_ps(four[2], four[3]);
    gt_f4 last_ab = _mm_unpackhi_ps(four[0], four[1]);
    gt_f4 last_cd = _mm_unpackhi_ps(four[2], four[3]);
    four[0] = _mm_shuffle_ps(first_ab, first_cd, 0x44);
    four[1] = _mm_shuffle_ps(first_ab, first_cd, 0xEE);
    four[2] = _mm_shuffle_ps(last_ab, last_cd, 0x44);
    four[3] = _mm_shuffle_ps(last_ab, last_cd, 0xEE);
}

GT_SIMD bool gt_f4_any_less(gt_f4 a, gt_f4 b) {
    return _mm_movemask_ps(_mm_cmplt_ps(a, b)) != 0;
}

GT_SIMD gt_i4 gt_i4_add(gt_i4 a, gt_i4 b) {
    return _mm_add_epi32(a, b);
}

GT_SIMD gt_f4 gt_i4_floats(gt_i4 a) {
    return _mm_cvtepi32_ps(a);
}

GT_SIMD void gt_i4_tween_eight(const int16_t *a, const int16_t *b, int32_t weights, gt_i4 *sums) {
    __m128i first = _mm_loadu_si128((const void *)a);
    __m128i second = _mm_loadu_si128((const void *)b);
    __m128i by = _mm_set1_epi32(weights);
    sums[0] = _mm_madd_epi16(_mm_unpacklo_epi16(first, second), by);
    sums[1] = _mm_madd_epi16(_mm_unpackhi_epi16(first, second), by);
}
