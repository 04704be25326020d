/* The vector operations that the search needs, for the instruction set that GT_SIMD_WIDTH selects.
 * A vector has GT_SEARCH_LANES lanes, each holding a pair of 16-bit integers, a 32-bit sum or a
 * float. These headers have no include guards, because search.c includes them once for each width.
 *
 *     pairs_clamp(a, low, high)         clamps each 16-bit integer
 *     pairs_add_gap(sum, a, b)          adds the squared distance between two pairs to each sum
 *     keys_from_sums(sums, beyond, by)  computes (sums + beyond) * by, in floats
 *     keys_tag(keys, lanes)             clamps to FLT_MAX, and puts the lane in the low four bits
 *     keys_above(keys, floor)           replaces keys that are not above the floor with infinity
 *     keys_least(keys)                  returns the smallest lane */
#include "core/simd.h"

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
