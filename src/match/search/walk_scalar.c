/* The search in plain C, and the choice between the three widths. */
#define GT_SIMD_WIDTH 1
#include "match/search/walk.h"

gt_found gt_index_search(const gt_index *index, const float *query, gt_found rival) {
    if (index->simd == GAIT_SIMD_EIGHT) return gt_index_search_eight(index, query, rival);
    if (index->simd == GAIT_SIMD_FOUR) return gt_index_search_four(index, query, rival);
    return search_tree(index, query, rival);
}
