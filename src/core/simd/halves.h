/* Eight lanes as two halves of four. core/simd.h includes this once for each width that uses it. */

#if GT_SIMD_WIDTH == 4 && defined(GT_HAS_SSE2)
#include "core/simd/sse2.h"
#elif GT_SIMD_WIDTH == 4 && defined(GT_HAS_NEON)
#include "core/simd/neon.h"
#elif GT_SIMD_WIDTH == 4 && defined(GT_HAS_WASM_SIMD)
#include "core/simd/wasm.h"
#else
#include "core/simd/scalar.h"
#endif

GT_SIMD gt_f8 gt_f8_load(const float *from) {
    return (gt_f8){gt_f4_load(from), gt_f4_load(from + 4)};
}

GT_SIMD void gt_f8_store(float *to, gt_f8 a) {
    gt_f4_store(to, a.low);
    gt_f4_store(to + 4, a.high);
}

GT_SIMD void gt_f8_stream(float *to, gt_f8 a) {
    gt_f8_store(to, a);
}

GT_SIMD gt_f8 gt_f8_splat(float x) {
    return (gt_f8){gt_f4_splat(x), gt_f4_splat(x)};
}

GT_SIMD gt_f8 gt_f8_add(gt_f8 a, gt_f8 b) {
    return (gt_f8){gt_f4_add(a.low, b.low), gt_f4_add(a.high, b.high)};
}

GT_SIMD gt_f8 gt_f8_sub(gt_f8 a, gt_f8 b) {
    return (gt_f8){gt_f4_sub(a.low, b.low), gt_f4_sub(a.high, b.high)};
}

GT_SIMD gt_f8 gt_f8_mul(gt_f8 a, gt_f8 b) {
    return (gt_f8){gt_f4_mul(a.low, b.low), gt_f4_mul(a.high, b.high)};
}

GT_SIMD gt_f8 gt_f8_div(gt_f8 a, gt_f8 b) {
    return (gt_f8){gt_f4_div(a.low, b.low), gt_f4_div(a.high, b.high)};
}

GT_SIMD gt_f8 gt_f8_sqrt(gt_f8 a) {
    return (gt_f8){gt_f4_sqrt(a.low), gt_f4_sqrt(a.high)};
}

GT_SIMD gt_f8 gt_f8_flip(gt_f8 a, gt_f8 by) {
    return (gt_f8){gt_f4_flip(a.low, by.low), gt_f4_flip(a.high, by.high)};
}

GT_SIMD gt_f8 gt_f8_lows(gt_f8 a, gt_f8 b) {
    return (gt_f8){a.low, b.low};
}

GT_SIMD gt_f8 gt_f8_highs(gt_f8 a, gt_f8 b) {
    return (gt_f8){a.high, b.high};
}

GT_SIMD gt_f8 gt_f8_spread(gt_f8 a, int lane) {
    return (gt_f8){gt_f4_spread(a.low, lane), gt_f4_spread(a.high, lane)};
}

GT_SIMD gt_f8 gt_f8_load_twice(const float *four) {
    return (gt_f8){gt_f4_load(four), gt_f4_load(four)};
}

GT_SIMD gt_f8 gt_f8_load_high(const float *eight) {
    return (gt_f8){gt_f4_splat(0), gt_f4_load(eight + 4)};
}

GT_SIMD void gt_f8_tween_two(const int16_t *a, const int16_t *b, int32_t weights, gt_f8 *x,
                             gt_f8 *y) {
    gt_f8 low = gt_f8_tween(a, b, weights);
    gt_f8 high = gt_f8_tween(a + 8, b + 8, weights);
    *x = gt_f8_lows(low, high);
    *y = gt_f8_highs(low, high);
}
