/* gt_f8 is a vector of eight floats. A kernel is written once over it, in a header, and included
 * once for each width, with GT_SIMD_WIDTH defined as 1, 4 or 8. Width 1 is plain C and serves
 * as the reference. Include this header again whenever the width changes.
 *
 * Every operation is one that IEEE 754 defines exactly, so all widths give the same bits. No
 * operation but gt_f8_stream needs more alignment than its element type.
 *
 *     gt_f8_load, _store, _splat, _add, _sub, _mul, _div, _sqrt    lane by lane
 *     gt_f8_stream(to, a)         a non-temporal store where there is one; aligned to 32
 *     gt_f8_flip(a, by)           a, negated in each lane where `by` has its sign bit set
 *     gt_f8_any_less(a, b)        whether a is less than b in any lane
 *     gt_f8_spread(a, lane)       broadcasts one lane within each half
 *     gt_f8_load_twice(four)      the same four floats in both halves
 *     gt_f8_load_halves(low, high)   four floats from each of two places
 *     gt_f8_with_high(a, eight)   a, with its high half replaced by that of eight floats
 *     gt_f8_transpose(four)       transposes four vectors in place, as a 4x4 matrix in each half
 *
 * gt_i8 has eight 32-bit integers.
 *
 *     gt_i8_tween(a, b, weights)  a * low16(weights) + b * high16(weights), of 16-bit integers
 *     gt_i8_tween_two(a, b, weights, &x, &y)  the same of 16 keys: 4 of x, 4 of y, and again
 *     gt_i8_add, gt_i8_floats     lane by lane
 *
 * gt_f16 has sixteen floats, in four quarters. It holds a 4x4 matrix, with a column in each.
 *
 *     gt_f16_load, _store, _add, _mul    lane by lane
 *     gt_f16_spread(a, lane)         broadcasts one lane within each quarter
 *     gt_f16_load_repeated(four)     the same four floats in every quarter
 *     gt_f16_with_last(a, sixteen)   a, with its last quarter replaced by that of sixteen floats
 *     gt_f16_same(a, b)              whether two arrays of sixteen floats have the same bits
 *     gt_f16_store_rows(to, a)       stores the matrix's first three rows, as twelve floats
 *
 * gt_fv is one register of the processor, and has GT_FV_LANES floats: one or two quads. It is for
 * kernels that need more values at once than would fit in pairs of registers.
 *
 *     gt_fv_load, _store, _splat, _add, _sub, _mul    lane by lane
 *     gt_fv_transpose(four)          as gt_f8_transpose, in each quad
 *     gt_fv_gather(from, offset)     loads quad q from the byte address from[4 * q] + offset
 *     gt_fv_store_quad(to, a, q)     stores quad q
 *     gt_fv_store_pairs(to, step, a, b)  stores quad q of a, and then that of b, at to + q * step
 */
#ifndef GT_CORE_SIMD_H
#define GT_CORE_SIMD_H

#include "core/simd_target.h"

/* Each width has its own types and functions, so that all widths fit in one translation unit. */
#define gt_f16 GT_BY_WIDTH(gt_f16)
#define gt_f16_add GT_BY_WIDTH(gt_f16_add)
#define gt_f16_load GT_BY_WIDTH(gt_f16_load)
#define gt_f16_load_repeated GT_BY_WIDTH(gt_f16_load_repeated)
#define gt_f16_mul GT_BY_WIDTH(gt_f16_mul)
#define gt_f16_same GT_BY_WIDTH(gt_f16_same)
#define gt_f16_spread GT_BY_WIDTH(gt_f16_spread)
#define gt_f16_store GT_BY_WIDTH(gt_f16_store)
#define gt_f16_store_rows GT_BY_WIDTH(gt_f16_store_rows)
#define gt_f16_with_last GT_BY_WIDTH(gt_f16_with_last)
#define gt_f4 GT_BY_WIDTH(gt_f4)
#define gt_f4_add GT_BY_WIDTH(gt_f4_add)
#define gt_f4_any_less GT_BY_WIDTH(gt_f4_any_less)
#define gt_f4_div GT_BY_WIDTH(gt_f4_div)
#define gt_f4_flip GT_BY_WIDTH(gt_f4_flip)
#define gt_f4_load GT_BY_WIDTH(gt_f4_load)
#define gt_f4_mul GT_BY_WIDTH(gt_f4_mul)
#define gt_f4_splat GT_BY_WIDTH(gt_f4_splat)
#define gt_f4_spread GT_BY_WIDTH(gt_f4_spread)
#define gt_f4_sqrt GT_BY_WIDTH(gt_f4_sqrt)
#define gt_f4_store GT_BY_WIDTH(gt_f4_store)
#define gt_f4_sub GT_BY_WIDTH(gt_f4_sub)
#define gt_f4_transpose GT_BY_WIDTH(gt_f4_transpose)
#define gt_f8 GT_BY_WIDTH(gt_f8)
#define gt_f8_add GT_BY_WIDTH(gt_f8_add)
#define gt_f8_any_less GT_BY_WIDTH(gt_f8_any_less)
#define gt_f8_div GT_BY_WIDTH(gt_f8_div)
#define gt_f8_flip GT_BY_WIDTH(gt_f8_flip)
#define gt_f8_load GT_BY_WIDTH(gt_f8_load)
#define gt_f8_load_halves GT_BY_WIDTH(gt_f8_load_halves)
#define gt_f8_load_twice GT_BY_WIDTH(gt_f8_load_twice)
#define gt_f8_mul GT_BY_WIDTH(gt_f8_mul)
#define gt_f8_same GT_BY_WIDTH(gt_f8_same)
#define gt_f8_splat GT_BY_WIDTH(gt_f8_splat)
#define gt_f8_spread GT_BY_WIDTH(gt_f8_spread)
#define gt_f8_sqrt GT_BY_WIDTH(gt_f8_sqrt)
#define gt_f8_store GT_BY_WIDTH(gt_f8_store)
#define gt_f8_store_rows GT_BY_WIDTH(gt_f8_store_rows)
#define gt_f8_stream GT_BY_WIDTH(gt_f8_stream)
#define gt_f8_sub GT_BY_WIDTH(gt_f8_sub)
#define gt_f8_transpose GT_BY_WIDTH(gt_f8_transpose)
#define gt_f8_with_high GT_BY_WIDTH(gt_f8_with_high)
#define gt_fv GT_BY_WIDTH(gt_fv)
#define gt_fv_add GT_BY_WIDTH(gt_fv_add)
#define gt_fv_gather GT_BY_WIDTH(gt_fv_gather)
#define gt_fv_load GT_BY_WIDTH(gt_fv_load)
#define gt_fv_mul GT_BY_WIDTH(gt_fv_mul)
#define gt_fv_splat GT_BY_WIDTH(gt_fv_splat)
#define gt_fv_store GT_BY_WIDTH(gt_fv_store)
#define gt_fv_store_pairs GT_BY_WIDTH(gt_fv_store_pairs)
#define gt_fv_store_quad GT_BY_WIDTH(gt_fv_store_quad)
#define gt_fv_sub GT_BY_WIDTH(gt_fv_sub)
#define gt_fv_transpose GT_BY_WIDTH(gt_fv_transpose)
#define gt_i4 GT_BY_WIDTH(gt_i4)
#define gt_i4_add GT_BY_WIDTH(gt_i4_add)
#define gt_i4_floats GT_BY_WIDTH(gt_i4_floats)
#define gt_i4_tween_eight GT_BY_WIDTH(gt_i4_tween_eight)
#define gt_i8 GT_BY_WIDTH(gt_i8)
#define gt_i8_add GT_BY_WIDTH(gt_i8_add)
#define gt_i8_floats GT_BY_WIDTH(gt_i8_floats)
#define gt_i8_tween GT_BY_WIDTH(gt_i8_tween)
#define gt_i8_tween_two GT_BY_WIDTH(gt_i8_tween_two)

#define GT_FV_LANES (GT_SIMD_WIDTH == 8 ? 8 : 4)

/* a + b * c, rounded twice: never a fused multiply-add. */
#define gt_f8_add_product(a, b, c) gt_f8_add(a, gt_f8_mul(b, c))

#endif

#if GT_SIMD_WIDTH == 8 && !defined(GT_SIMD_DEFINED_8)
#define GT_SIMD_DEFINED_8
#include "core/simd/avx2.h"
#include "core/simd/pairs.h"
#elif GT_SIMD_WIDTH == 4 && !defined(GT_SIMD_DEFINED_4)
#define GT_SIMD_DEFINED_4
#include "core/simd/halves.h"
#include "core/simd/pairs.h"
#elif GT_SIMD_WIDTH == 1 && !defined(GT_SIMD_DEFINED_1)
#define GT_SIMD_DEFINED_1
#include "core/simd/halves.h"
#include "core/simd/pairs.h"
#endif
