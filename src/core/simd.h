/* Eight floats side by side. A kernel is written once over gt_f8, in a header, and compiled by one
 * file for each width, which defines GT_SIMD_WIDTH as 1, 4 or 8 before including it. Width 1 is
 * plain C, and the reference.
 *
 * Every operation is one that IEEE 754 defines exactly, so all widths give the same bits. Nothing
 * needs more alignment than its type's.
 *
 *     gt_f8_load, _store, _splat, _add, _sub, _mul, _div, _sqrt    lane by lane
 *     gt_f8_stream(to, a)        stores past the cache, where there is a way; aligned to 32
 *     gt_f8_flip(a, by)          a, negated where `by` has its sign bit
 *     gt_f8_tween(a, b, shares)  a * low(shares) + b * high(shares), of 16-bit integers
 *     gt_f8_tween_two(a, b, shares, &x, &y)  the same of sixteen: four of x, four of y, and again
 *     gt_f8_lows(a, b)           the low half of each; gt_f8_highs the high half
 *     gt_f8_spread(a, lane)      in each half, that half's lane four times over
 *     gt_f8_load_twice(four)     the same four floats in both halves
 *     gt_f8_load_high(eight)     the high half of eight floats, after four zeros */
#ifndef GT_CORE_SIMD_H
#define GT_CORE_SIMD_H

#include "core/simd_target.h"

#if GT_SIMD_WIDTH == 8
#include "core/simd_avx2.h"
#else
#include "core/simd_halves.h"
#endif

/* a + b * c, rounded twice. */
GT_SIMD gt_f8 gt_f8_add_product(gt_f8 a, gt_f8 b, gt_f8 c) {
    return gt_f8_add(a, gt_f8_mul(b, c));
}

#endif
