/* Sixteen lanes as a pair of eight. core/simd.h includes this once for each width that uses it. */

typedef struct gt_f16 {
    gt_f8 left, right;
} gt_f16;

GT_SIMD gt_f16 gt_f16_load(const float *from) {
    return (gt_f16){gt_f8_load(from), gt_f8_load(from + 8)};
}

GT_SIMD void gt_f16_store(float *to, gt_f16 a) {
    gt_f8_store(to, a.left);
    gt_f8_store(to + 8, a.right);
}

GT_SIMD gt_f16 gt_f16_add(gt_f16 a, gt_f16 b) {
    return (gt_f16){gt_f8_add(a.left, b.left), gt_f8_add(a.right, b.right)};
}

GT_SIMD gt_f16 gt_f16_mul(gt_f16 a, gt_f16 b) {
    return (gt_f16){gt_f8_mul(a.left, b.left), gt_f8_mul(a.right, b.right)};
}

GT_SIMD gt_f16 gt_f16_spread(gt_f16 a, int lane) {
    return (gt_f16){gt_f8_spread(a.left, lane), gt_f8_spread(a.right, lane)};
}

GT_SIMD gt_f16 gt_f16_load_repeated(const float *four) {
    gt_f8 twice = gt_f8_load_twice(four);
    return (gt_f16){twice, twice};
}

GT_SIMD gt_f16 gt_f16_with_last(gt_f16 a, const float *sixteen) {
    return (gt_f16){a.left, gt_f8_with_high(a.right, sixteen + 8)};
}

GT_SIMD void gt_f16_store_rows(float *to, gt_f16 a) {
    gt_f8_store_rows(to, a.left, a.right);
}

GT_SIMD bool gt_f16_same(const float *a, const float *b) {
    return gt_f8_same(a, b) && gt_f8_same(a + 8, b + 8);
}
