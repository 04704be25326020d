/* The search with eight lanes (AVX2). Other processors fall back to four. */
#define GT_SIMD_WIDTH 8
#include "core/simd_target.h"
#include "match/search/index.h"

#ifdef GT_HAS_SSE2
#include "match/search/walk.h"
#endif

gt_found gt_index_search_eight(const gt_index *index, const float *query, gt_found rival) {
#ifdef GT_HAS_SSE2
    return search_tree(index, query, rival);
#else
    return gt_index_search_four(index, query, rival);
#endif
}
