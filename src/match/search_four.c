#define GT_SIMD_WIDTH 4
#include "match/search.h"

gt_found gt_index_search_four(const gt_index *index, const float *query, gt_found rival) {
    return search(index, query, rival);
}
