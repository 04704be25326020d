/* The vector operations of lanes.h, for WebAssembly SIMD. */
#include "core/simd.h"

#include <float.h>
#include <math.h>

enum { GT_SEARCH_LANES = 4 };

typedef v128_t gt_search_ints;
typedef v128_t gt_search_floats;

GT_SIMD gt_search_ints pairs_load(const void *from) {
    return wasm_v128_load(from);
}

GT_SIMD gt_search_ints pairs_splat(int32_t pair) {
    return wasm_i32x4_splat(pair);
}

GT_SIMD gt_search_ints pairs_clamp(gt_search_ints a, gt_search_ints low, gt_search_ints high) {
    return wasm_i16x8_min(wasm_i16x8_max(a, low), high);
}

GT_SIMD gt_search_ints pairs_add_gap(gt_search_ints sum, gt_search_ints a, gt_search_ints b) {
    gt_search_ints gap = wasm_i16x8_sub(a, b);
    return wasm_i32x4_add(sum, wasm_i32x4_dot_i16x8(gap, gap));
}

GT_SIMD gt_search_floats keys_from_sums(gt_search_ints sums, float beyond,
                                        const float *multipliers) {
    return wasm_f32x4_mul(wasm_f32x4_add(wasm_f32x4_convert_i32x4(sums), wasm_f32x4_splat(beyond)),
                          wasm_v128_load(multipliers));
}

GT_SIMD gt_search_floats keys_tag(gt_search_floats keys, gt_search_ints lanes) {
    return wasm_v128_bitselect(lanes, wasm_f32x4_pmin(keys, wasm_f32x4_splat(FLT_MAX)),
                               wasm_i32x4_splat(15));
}

GT_SIMD gt_search_floats keys_above(gt_search_floats keys, float floor) {
    return wasm_v128_bitselect(wasm_f32x4_splat(INFINITY), keys,
                               wasm_f32x4_le(keys, wasm_f32x4_splat(floor)));
}

GT_SIMD gt_search_floats keys_min(gt_search_floats a, gt_search_floats b) {
    return wasm_f32x4_pmin(a, b);
}

GT_SIMD float keys_least(gt_search_floats keys) {
    gt_search_floats two = keys_min(keys, wasm_i32x4_shuffle(keys, keys, 2, 3, 0, 1));
    return wasm_f32x4_extract_lane(keys_min(two, wasm_i32x4_shuffle(two, two, 1, 0, 3, 2)), 0);
}
