/* Eight lanes on AVX2. core/simd.h includes this once for each width that uses it. */

#include <immintrin.h>

typedef __m256 gt_f8;
typedef __m256i gt_i8;
typedef __m256 gt_fv;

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

GT_SIMD gt_f8 gt_f8_load_halves(const float *low, const float *high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(low)), _mm_loadu_ps(high), 1);
}

GT_SIMD gt_f8 gt_f8_with_high(gt_f8 a, const float *eight) {
    return _mm256_blend_ps(a, _mm256_loadu_ps(eight), 0xF0);
}

GT_SIMD void gt_f8_transpose(gt_f8 *four) {
    __m256i a = _mm256_castps_si256(four[0]);
    __m256i b = _mm256_castps_si256(four[1]);
    __m256i c = _mm256_castps_si256(four[2]);
    __m256i d = _mm256_castps_si256(four[3]);
    __m256i first_ab = _mm256_unpacklo_epi32(a, b);
    __m256i first_cd = _mm256_unpacklo_epi32(c, d);
    __m256i last_ab = _mm256_unpackhi_epi32(a, b);
    __m256i last_cd = _mm256_unpackhi_epi32(c, d);
    four[0] = _mm256_castsi256_ps(_mm256_unpacklo_epi64(first_ab, first_cd));
    four[1] = _mm256_castsi256_ps(_mm256_unpackhi_epi64(first_ab, first_cd));
    four[2] = _mm256_castsi256_ps(_mm256_unpacklo_epi64(last_ab, last_cd));
    four[3] = _mm256_castsi256_ps(_mm256_unpackhi_epi64(last_ab, last_cd));
}

GT_SIMD bool gt_f8_any_less(gt_f8 a, gt_f8 b) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ)) != 0;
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

GT_SIMD void gt_i8_tween_two(const int16_t *a, const int16_t *b, int32_t weights, gt_i8 *x,
                             gt_i8 *y) {
    __m256i first = _mm256_loadu_si256((const void *)a);
    __m256i second = _mm256_loadu_si256((const void *)b);
    __m256i by = _mm256_set1_epi32(weights);
    *x = _mm256_madd_epi16(_mm256_unpacklo_epi16(first, second), by);
    *y = _mm256_madd_epi16(_mm256_unpackhi_epi16(first, second), by);
}

/* Each half gets four keys of `a`, then four of `b`. A shuffle interleaves them for one
 * multiply-add. */
GT_SIMD gt_i8 gt_i8_tween(const int16_t *a, const int16_t *b, int32_t weights) {
    __m256d first = _mm256_broadcast_pd((const void *)a);
    __m256d second = _mm256_broadcast_pd((const void *)b);
    __m256i both = _mm256_castpd_si256(_mm256_shuffle_pd(first, second, 0xC));
    __m256i order = _mm256_setr_epi32(0x09080100, 0x0B0A0302, 0x0D0C0504, 0x0F0E0706, 0x09080100,
                                      0x0B0A0302, 0x0D0C0504, 0x0F0E0706);
    return _mm256_madd_epi16(_mm256_shuffle_epi8(both, order), _mm256_set1_epi32(weights));
}

GT_SIMD gt_i8 gt_i8_add(gt_i8 a, gt_i8 b) {
    return _mm256_add_epi32(a, b);
}

GT_SIMD gt_f8 gt_i8_floats(gt_i8 a) {
    return _mm256_cvtepi32_ps(a);
}

GT_SIMD gt_fv gt_fv_add(gt_fv a, gt_fv b) {
    return gt_f8_add(a, b);
}

GT_SIMD gt_fv gt_fv_sub(gt_fv a, gt_fv b) {
    return gt_f8_sub(a, b);
}

GT_SIMD gt_fv gt_fv_mul(gt_fv a, gt_fv b) {
    return gt_f8_mul(a, b);
}

GT_SIMD gt_fv gt_fv_load(const float *from) {
    return gt_f8_load(from);
}

GT_SIMD void gt_fv_store(float *to, gt_fv a) {
    gt_f8_store(to, a);
}

GT_SIMD gt_fv gt_fv_splat(float x) {
    return gt_f8_splat(x);
}

GT_SIMD void gt_fv_transpose(gt_fv *four) {
    gt_f8_transpose(four);
}

GT_SIMD gt_fv gt_fv_gather(const char *const *from, size_t offset) {
    return gt_f8_load_halves((const void *)(from[0] + offset), (const void *)(from[4] + offset));
}

GT_SIMD void gt_fv_store_quad(float *to, gt_fv a, int quad) {
    _mm_storeu_ps(to, quad == 0 ? _mm256_castps256_ps128(a) : _mm256_extractf128_ps(a, 1));
}

GT_SIMD void gt_fv_store_pairs(float *to, ptrdiff_t step, gt_fv a, gt_fv b) {
    gt_f8_store(to, _mm256_insertf128_ps(a, _mm256_castps256_ps128(b), 1));
    gt_f8_store(to + step, _mm256_permute2f128_ps(a, b, 0x31));
}
