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

typedef struct gt_f8 {
    gt_f4 low, high;
} gt_f8;

typedef struct gt_i8 {
    gt_i4 low, high;
} gt_i8;

typedef gt_f4 gt_fv;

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

GT_SIMD gt_f8 gt_f8_spread(gt_f8 a, int lane) {
    return (gt_f8){gt_f4_spread(a.low, lane), gt_f4_spread(a.high, lane)};
}

GT_SIMD gt_f8 gt_f8_load_twice(const float *four) {
    return (gt_f8){gt_f4_load(four), gt_f4_load(four)};
}

GT_SIMD gt_f8 gt_f8_load_halves(const float *low, const float *high) {
    return (gt_f8){gt_f4_load(low), gt_f4_load(high)};
}

GT_SIMD gt_f8 gt_f8_with_high(gt_f8 a, const float *eight) {
    return (gt_f8){a.low, gt_f4_load(eight + 4)};
}

GT_SIMD void gt_f8_transpose(gt_f8 *four) {
    gt_f4 low[] = {four[0].low, four[1].low, four[2].low, four[3].low};
    gt_f4 high[] = {four[0].high, four[1].high, four[2].high, four[3].high};
    gt_f4_transpose(low);
    gt_f4_transpose(high);
    four[0] = (gt_f8){low[0], high[0]};
    four[1] = (gt_f8){low[1], high[1]};
    four[2] = (gt_f8){low[2], high[2]};
    four[3] = (gt_f8){low[3], high[3]};
}

GT_SIMD bool gt_f8_any_less(gt_f8 a, gt_f8 b) {
    return gt_f4_any_less(a.low, b.low) || gt_f4_any_less(a.high, b.high);
}

GT_SIMD bool gt_f8_same(const float *a, const float *b) {
    uint64_t x[4], y[4];
    memcpy(x, a, sizeof x);
    memcpy(y, b, sizeof y);
    return ((x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2]) | (x[3] ^ y[3])) == 0;
}

GT_SIMD void gt_f8_store_rows(float *to, gt_f8 left, gt_f8 right) {
    gt_f4 rows[] = {left.low, left.high, right.low, right.high};
    gt_f4_transpose(rows);
    gt_f8_store(to, (gt_f8){rows[0], rows[1]});
    gt_f4_store(to + 8, rows[2]);
}

GT_SIMD gt_i8 gt_i8_tween(const int16_t *a, const int16_t *b, int32_t weights) {
    gt_i4 sums[2];
    gt_i4_tween_eight(a, b, weights, sums);
    return (gt_i8){sums[0], sums[1]};
}

GT_SIMD void gt_i8_tween_two(const int16_t *a, const int16_t *b, int32_t weights, gt_i8 *x,
                             gt_i8 *y) {
    gt_i8 low = gt_i8_tween(a, b, weights);
    gt_i8 high = gt_i8_tween(a + 8, b + 8, weights);
    *x = (gt_i8){low.low, high.low};
    *y = (gt_i8){low.high, high.high};
}

GT_SIMD gt_i8 gt_i8_add(gt_i8 a, gt_i8 b) {
    return (gt_i8){gt_i4_add(a.low, b.low), gt_i4_add(a.high, b.high)};
}

GT_SIMD gt_f8 gt_i8_floats(gt_i8 a) {
    return (gt_f8){gt_i4_floats(a.low), gt_i4_floats(a.high)};
}

GT_SIMD gt_fv gt_fv_add(gt_fv a, gt_fv b) {
    return gt_f4_add(a, b);
}

GT_SIMD gt_fv gt_fv_sub(gt_fv a, gt_fv b) {
    return gt_f4_sub(a, b);
}

GT_SIMD gt_fv gt_fv_mul(gt_fv a, gt_fv b) {
    return gt_f4_mul(a, b);
}

GT_SIMD gt_fv gt_fv_load(const float *from) {
    return gt_f4_load(from);
}

GT_SIMD void gt_fv_store(float *to, gt_fv a) {
    gt_f4_store(to, a);
}

GT_SIMD gt_fv gt_fv_splat(float x) {
    return gt_f4_splat(x);
}

GT_SIMD void gt_fv_transpose(gt_fv *four) {
    gt_f4_transpose(four);
}

GT_SIMD gt_fv gt_fv_gather(const char *const *from, size_t offset) {
    return gt_f4_load((const void *)(from[0] + offset));
}

GT_SIMD void gt_fv_store_quad(float *to, gt_fv a, int quad) {
    (void)quad;
    gt_f4_store(to, a);
}

GT_SIMD void gt_fv_store_pairs(float *to, ptrdiff_t step, gt_fv a, gt_fv b) {
    (void)step;
    gt_f8_store(to, (gt_f8){a, b});
}
