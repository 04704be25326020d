/* Sixteen lanes on AVX-512. core/simd.h includes this after avx2.h, which supplies eight. */

typedef __m512 gt_f16;

GT_SIMD gt_f16 gt_f16_load(const float *from) {
    return _mm512_loadu_ps(from);
}

GT_SIMD void gt_f16_store(float *to, gt_f16 a) {
    _mm512_storeu_ps(to, a);
}

GT_SIMD void gt_f16_stream(float *to, gt_f16 a) {
    _mm512_stream_ps(to, a);
}

GT_SIMD gt_f16 gt_f16_splat(float x) {
    return _mm512_set1_ps(x);
}

GT_SIMD gt_f16 gt_f16_add(gt_f16 a, gt_f16 b) {
    return _mm512_add_ps(a, b);
}

GT_SIMD gt_f16 gt_f16_sub(gt_f16 a, gt_f16 b) {
    return _mm512_sub_ps(a, b);
}

GT_SIMD gt_f16 gt_f16_mul(gt_f16 a, gt_f16 b) {
    return _mm512_mul_ps(a, b);
}

GT_SIMD gt_f16 gt_f16_spread(gt_f16 a, int lane) {
    if (lane == 0) return _mm512_permute_ps(a, 0x00);
    if (lane == 1) return _mm512_permute_ps(a, 0x55);
    if (lane == 2) return _mm512_permute_ps(a, 0xAA);
    return _mm512_permute_ps(a, 0xFF);
}

GT_SIMD gt_f16 gt_f16_load_repeated(const float *four) {
    return _mm512_broadcast_f32x4(_mm_loadu_ps(four));
}

GT_SIMD gt_f16 gt_f16_add_last(gt_f16 a, const float *sixteen) {
    return _mm512_mask_add_ps(a, 0xF000, a, _mm512_loadu_ps(sixteen));
}

GT_SIMD void gt_f16_store_rows(float *to, gt_f16 a) {
    __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    gt_f16 rows = _mm512_permutexvar_ps(order, a);
    _mm256_storeu_ps(to, _mm512_castps512_ps256(rows));
    _mm_storeu_ps(to + 8, _mm512_extractf32x4_ps(rows, 2));
}

GT_SIMD bool gt_f16_same(const float *a, const float *b) {
    return _mm512_cmpneq_epi32_mask(_mm512_loadu_si512(a), _mm512_loadu_si512(b)) == 0;
}

GT_SIMD gt_f16 gt_f16_load_eights(const float *first, const float *second) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(gt_f8_load(first)), gt_f8_load(second), 1);
}

GT_SIMD void gt_f16_transpose(gt_f16 a, gt_f16 b, gt_f16 c, gt_f16 d, float *to, ptrdiff_t stride) {
    gt_f16 low_ab = _mm512_shuffle_f32x4(a, b, _MM_SHUFFLE(1, 0, 1, 0));
    gt_f16 low_cd = _mm512_shuffle_f32x4(c, d, _MM_SHUFFLE(1, 0, 1, 0));
    gt_f16 high_ab = _mm512_shuffle_f32x4(a, b, _MM_SHUFFLE(3, 2, 3, 2));
    gt_f16 high_cd = _mm512_shuffle_f32x4(c, d, _MM_SHUFFLE(3, 2, 3, 2));
    gt_f16_store(to, _mm512_shuffle_f32x4(low_ab, low_cd, _MM_SHUFFLE(2, 0, 2, 0)));
    gt_f16_store(to + stride, _mm512_shuffle_f32x4(low_ab, low_cd, _MM_SHUFFLE(3, 1, 3, 1)));
    gt_f16_store(to + 2 * stride, _mm512_shuffle_f32x4(high_ab, high_cd, _MM_SHUFFLE(2, 0, 2, 0)));
    gt_f16_store(to + 3 * stride, _mm512_shuffle_f32x4(high_ab, high_cd, _MM_SHUFFLE(3, 1, 3, 1)));
}
