/* The vector operations that the search needs, and the choice of instruction set. A vector has
 * GT_WIDE lanes, each holding a pair of 16-bit integers, a 32-bit sum or a float. The including
 * file defines GT_SIMD_WIDTH first.
 *
 *     pairs_clamp(a, low, high)      clamps each 16-bit integer
 *     pairs_add_gap(sum, a, b)       adds the squared distance between two pairs to each sum
 *     keys_of(sums, beyond, by)      computes (sums + beyond) * by, in floats
 *     keys_tag(keys, lanes)          clamps to FLT_MAX, and puts the lane in the low four bits
 *     keys_above(keys, floor)        replaces keys that are not above the floor with infinity
 *     keys_least(keys)               returns the smallest lane */
#ifndef GT_MATCH_SEARCH_LANES_H
#define GT_MATCH_SEARCH_LANES_H

#include "core/simd.h"

#include <math.h>
#include <string.h>

#if GT_SIMD_WIDTH == 8
#include "match/search/lanes_avx2.h"
#elif GT_SIMD_WIDTH == 4 && defined(GT_HAS_SSE2)
#include "match/search/lanes_sse2.h"
#elif GT_SIMD_WIDTH == 4 && defined(GT_HAS_NEON)
#include "match/search/lanes_neon.h"
#elif GT_SIMD_WIDTH == 4 && defined(GT_HAS_WASM_SIMD)
#include "match/search/lanes_wasm.h"
#else
#include "match/search/lanes_scalar.h"
#endif

#endif
