/* The search with four lanes (SSE2, NEON or WebAssembly SIMD). */
#define GT_SIMD_WIDTH 4
#include "match/search/walk.h"

gt_found gt_index_search_four(const gt_index *index, const float *query, gt_found rival) {
    return search_tree(index, query, rival);
}
