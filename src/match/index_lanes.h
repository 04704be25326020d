/* What the search needs of a vector: GT_WIDE lanes, each a pair of 16-bit integers, a 32-bit sum or
 * a float. The file that includes this defines GT_SIMD_WIDTH, as for core/simd.h.
 *
 *     pairs_clamp(a, low, high)      each integer, brought within its bounds
 *     pairs_add_gap(sum, a, b)       adds the squared distance between pairs to the sums
 *     keys_of(sums, beyond, by)      (sums + beyond) * by, in floats
 *     keys_tag(keys, lanes)          makes a float finite, with its lane in its lowest four bits
 *     keys_above(keys, floor)        infinity in the place of those not above the floor
 *     keys_least(keys)               the least lane */
#ifndef GT_MATCH_INDEX_LANES_H
#define GT_MATCH_INDEX_LANES_H

#include "core/simd.h"

#include <math.h>
#include <string.h>

#if GT_SIMD_WIDTH == 8
#include "match/index_avx2.h"
#elif GT_SIMD_WIDTH == 4 && defined(GT_HAS_SSE2)
#include "match/index_sse2.h"
#elif GT_SIMD_WIDTH == 4 && defined(GT_HAS_NEON)
#include "match/index_neon.h"
#elif GT_SIMD_WIDTH == 4 && defined(GT_HAS_WASM_SIMD)
#include "match/index_wasm.h"
#else
#include "match/index_scalar.h"
#endif

#endif
