/* Eight lanes on AVX2. core/simd.h includes this once for each width that uses it. */

#include <immintrin.h>

typedef __m256 gt_f8;

GT_SIMD gt_f8 gt_f8_load(const float *from) {
    return _mm256_loadu_ps(from);
}

GT_SIMD void gt_f8_store(float *to, gt_f8 a) {
    _mm256_storeu_ps(to, a);
}

GT_SIMD void gt_f8_stream(float *to, gt_f8 a) {
    _mm256_stream_ps(to, a);
}

GT_SIMD gt_f8 gt_f8_splat(float x) {
    return _mm256_set1_ps(x);
}

GT_SIMD gt_f8 gt_f8_add(gt_f8 a, gt_f8 b) {
    return _mm256_add_ps(a, b);
}

GT_SIMD gt_f8 gt_f8_sub(gt_f8 a, gt_f8 b) {
    return _mm256_sub_ps(a, b);
}

GT_SIMD gt_f8 gt_f8_mul(gt_f8 a, gt_f8 b) {
    return _mm256_mul_ps(a, b);
}

GT_SIMD gt_f8 gt_f8_div(gt_f8 a, gt_f8 b) {
    return _mm256_div_ps(a, b);
}

GT_SIMD gt_f8 gt_f8_sqrt(gt_f8 a) {
    return _mm256_sqrt_ps(a);
}

GT_SIMD gt_f8 gt_f8_flip(gt_f8 a, gt_f8 by) {
    return _mm256_xor_ps(a, _mm256_and_ps(by, _mm256_set1_ps(-0.0F)));
}

GT_SIMD gt_f8 gt_f8_lows(gt_f8 a, gt_f8 b) {
    return _mm256_insertf128_ps(a, _mm256_castps256_ps128(b), 1);
}

GT_SIMD gt_f8 gt_f8_highs(gt_f8 a, gt_f8 b) {
    return _mm256_permute2f128_ps(a, b, 0x31);
}

/* On some processors the integer shuffle takes a third of the time of the float one. */
GT_SIMD gt_f8 gt_f8_spread(gt_f8 a, int lane) {
    __m256i bits = _mm256_castps_si256(a);
    if (lane == 0) return _mm256_castsi256_ps(_mm256_shuffle_epi32(bits, 0x00));
    if (lane == 1) return _mm256_castsi256_ps(_mm256_shuffle_epi32(bits, 0x55));
    if (lane == 2) return _mm256_castsi256_ps(_mm256_shuffle_epi32(bits, 0xAA));
    return _mm256_castsi256_ps(_mm256_shuffle_epi32(bits, 0xFF));
}

GT_SIMD gt_f8 gt_f8_load_twice(const float *four) {
    return _mm256_broadcast_ps((const void *)four);
}

GT_SIMD gt_f8 gt_f8_add_high(gt_f8 a, const float *eight) {
    return _mm256_blend_ps(a, _mm256_add_ps(a, _mm256_loadu_ps(eight)), 0xF0);
}

GT_SIMD bool gt_f8_same(const float *a, const float *b) {
    __m256i differences = _mm256_castps_si256(_mm256_xor_ps(gt_f8_load(a), gt_f8_load(b)));
    return _mm256_testz_si256(differences, differences);
}

GT_SIMD void gt_f8_store_rows(float *to, gt_f8 left, gt_f8 right) {
    __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    _mm256_storeu_ps(to, _mm256_permutevar8x32_ps(_mm256_unpacklo_ps(left, right), order));
    gt_f8 last = _mm256_permutevar8x32_ps(_mm256_unpackhi_ps(left, right), order);
    _mm_storeu_ps(to + 8, _mm256_castps256_ps128(last));
}

GT_SIMD void gt_f8_tween_two(const int16_t *a, const int16_t *b, int32_t weights, gt_f8 *x,
                             gt_f8 *y) {
    __m256i first = _mm256_loadu_si256((const void *)a);
    __m256i second = _mm256_loadu_si256((const void *)b);
    __m256i by = _mm256_set1_epi32(weights);
    *x = _mm256_cvtepi32_ps(_mm256_madd_epi16(_mm256_unpacklo_epi16(first, second), by));
    *y = _mm256_cvtepi32_ps(_mm256_madd_epi16(_mm256_unpackhi_epi16(first, second), by));
}

/* Each half gets four keys of `a`, then four of `b`. A shuffle interleaves them for one
 * multiply-add. */
GT_SIMD gt_f8 gt_f8_tween(const int16_t *a, const int16_t *b, int32_t weights) {
    __m256d first = _mm256_broadcast_pd((const void *)a);
    __m256d second = _mm256_broadcast_pd((const void *)b);
    __m256i both = _mm256_castpd_si256(_mm256_shuffle_pd(first, second, 0xC));
    __m256i order = _mm256_setr_epi32(0x09080100, 0x0B0A0302, 0x0D0C0504, 0x0F0E0706, 0x09080100,
                                      0x0B0A0302, 0x0D0C0504, 0x0F0E0706);
    return _mm256_cvtepi32_ps(
        _mm256_madd_epi16(_mm256_shuffle_epi8(both, order), _mm256_set1_epi32(weights)));
}
