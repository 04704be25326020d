/* Four lanes on WebAssembly. core/simd.h includes this once for each width that uses it. */

#include <wasm_simd128.h>

typedef v128_t gt_f4;

typedef v128_t gt_i4;

GT_SIMD gt_f4 gt_f4_load(const float *from) {
    return wasm_v128_load(from);
}

GT_SIMD void gt_f4_store(float *to, gt_f4 a) {
    wasm_v128_store(to, a);
}

GT_SIMD gt_f4 gt_f4_splat(float x) {
    return wasm_f32x4_splat(x);
}

GT_SIMD gt_f4 gt_f4_add(gt_f4 a, gt_f4 b) {
    return wasm_f32x4_add(a, b);
}

GT_SIMD gt_f4 gt_f4_sub(gt_f4 a, gt_f4 b) {
    return wasm_f32x4_sub(a, b);
}

GT_SIMD gt_f4 gt_f4_mul(gt_f4 a, gt_f4 b) {
    return wasm_f32x4_mul(a, b);
}

GT_SIMD gt_f4 gt_f4_div(gt_f4 a, gt_f4 b) {
    return wasm_f32x4_div(a, b);
}

GT_SIMD gt_f4 gt_f4_sqrt(gt_f4 a) {
    return wasm_f32x4_sqrt(a);
}

GT_SIMD gt_f4 gt_f4_flip(gt_f4 a, gt_f4 by) {
    return wasm_v128_xor(a, wasm_v128_and(by, wasm_f32x4_splat(-0.0F)));
}

GT_SIMD gt_f4 gt_f4_spread(gt_f4 a, int lane) {
    if (lane == 0) return wasm_i32x4_shuffle(a, a, 0, 0, 0, 0);
    if (lane == 1) return wasm_i32x4_shuffle(a, a, 1, 1, 1, 1);
    if (lane == 2) return wasm_i32x4_shuffle(a, a, 2, 2, 2, 2);
    return wasm_i32x4_shuffle(a, a, 3, 3, 3, 3);
}

GT_SIMD void gt_f4_transpose(gt_f4 *four) {
    gt_f4 first_ab = wasm_i32x4_shuffle(four[0], four[1], 0, 4, 1, 5);
    gt_f4 first_cd = wasm_i32x4_shuffle(four[2], four[3], 0, 4, 1, 5);
    gt_f4 last_ab = wasm_i32x4_shuffle(four[0], four[1], 2, 6, 3, 7);
    gt_f4 last_cd = wasm_i32x4_shuffle(four[2], four[3], 2, 6, 3, 7);
    four[0] = wasm_i64x2_shuffle(first_ab, first_cd, 0, 2);
    four[1] = wasm_i64x2_shuffle(first_ab, first_cd, 1, 3);
    four[2] = wasm_i64x2_shuffle(last_ab, last_cd, 0, 2);
    four[3] = wasm_i64x2_shuffle(last_ab, last_cd, 1, 3);
}

GT_SIMD bool gt_f4_any_less(gt_f4 a, gt_f4 b) {
    return wasm_v128_any_true(wasm_f32x4_lt(a, b));
}

GT_SIMD gt_i4 gt_i4_add(gt_i4 a, gt_i4 b) {
    return wasm_i32x4_add(a, b);
}

GT_SIMD gt_f4 gt_i4_floats(gt_i4 a) {
    return wasm_f32x4_convert_i32x4(a);
}

GT_SIMD void gt_i4_tween_eight(const int16_t *a, const int16_t *b, int32_t weights, gt_i4 *sums) {
    v128_t first = wasm_v128_load(a);
    v128_t second = wasm_v128_load(b);
    v128_t by = wasm_i32x4_splat(weights);
    v128_t low = wasm_i16x8_shuffle(first, second, 0, 8, 1, 9, 2, 10, 3, 11);
    v128_t high = wasm_i16x8_shuffle(first, second, 4, 12, 5, 13, 6, 14, 7, 15);
    sums[0] = wasm_i32x4_dot_i16x8(low, by);
    sums[1] = wasm_i32x4_dot_i16x8(high, by);
}
