/* Eight lanes as two halves of four. core/simd.h includes this once for each width that uses it. */

#include <string.h>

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

GT_SIMD gt_f8 gt_f8_add_high(gt_f8 a, const float *eight) {
    return (gt_f8){a.low, gt_f4_add(a.high, gt_f4_load(eight + 4))};
}

GT_SIMD bool gt_f8_same(const float *a, const float *b) {
    uint64_t x[4], y[4];
    memcpy(x, a, sizeof x);
    memcpy(y, b, sizeof y);
    return ((x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2]) | (x[3] ^ y[3])) == 0;
}

GT_SIMD void gt_f8_store_rows(float *to, gt_f8 left, gt_f8 right) {
    float columns[16];
    gt_f8_store(columns, left);
    gt_f8_store(columns + 8, right);
    for (int i = 0; i < 12; i++)
        to[i] = columns[i % 4 * 4 + i / 4];
}

GT_SIMD void gt_f8_tween_two(const int16_t *a, const int16_t *b, int32_t weights, gt_f8 *x,
                             gt_f8 *y) {
    gt_f8 low = gt_f8_tween(a, b, weights);
    gt_f8 high = gt_f8_tween(a + 8, b + 8, weights);
    *x = gt_f8_lows(low, high);
    *y = gt_f8_highs(low, high);
}
