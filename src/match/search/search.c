/* gt_index_search. It compiles the search in walk.h once for each SIMD width that the build has,
 * and calls the one that the index was built for. All widths return the same row. */
#include "core/scalar.h"
#include "core/simd_target.h"
#include "match/search/index.h"

#include <string.h>

/* Covers float rounding in the cost and the rotation, and the bits that a key loses to its lane
 * number. */
static const double SEARCH_SLACK = 1 + 1e-4;

/* Above every real key, and below those of missing children. */
static const double HIGHEST_KEY = 1e38;

typedef struct search_state {
    const gt_index *index;
    const float *query;
    gt_search_result best;
    float ceiling; /* No key above this can beat `best`. */
    float beyond;  /* The squared distance that clamping moved the query, plus 1. */
    int32_t pairs[GT_MAX_COLUMNS / 2];
} search_state;

/* Each width gets its own copy of these names. */
#define GT_SEARCH_LANES GT_BY_WIDTH(GT_SEARCH_LANES)
#define VECTORS_PER_NODE GT_BY_WIDTH(VECTORS_PER_NODE)
#define child_of_key GT_BY_WIDTH(child_of_key)
#define gt_search_floats GT_BY_WIDTH(gt_search_floats)
#define gt_search_ints GT_BY_WIDTH(gt_search_ints)
#define keys_above GT_BY_WIDTH(keys_above)
#define keys_from_sums GT_BY_WIDTH(keys_from_sums)
#define keys_least GT_BY_WIDTH(keys_least)
#define keys_min GT_BY_WIDTH(keys_min)
#define keys_tag GT_BY_WIDTH(keys_tag)
#define measure_node GT_BY_WIDTH(measure_node)
#define next_node_key GT_BY_WIDTH(next_node_key)
#define node_keys GT_BY_WIDTH(node_keys)
#define pairs_add_gap GT_BY_WIDTH(pairs_add_gap)
#define pairs_clamp GT_BY_WIDTH(pairs_clamp)
#define pairs_load GT_BY_WIDTH(pairs_load)
#define pairs_splat GT_BY_WIDTH(pairs_splat)
#define quantise_query GT_BY_WIDTH(quantise_query)
#define rotate_query GT_BY_WIDTH(rotate_query)
#define search_tree GT_BY_WIDTH(search_tree)
#define set_best_row GT_BY_WIDTH(set_best_row)
#define tagged_node_keys GT_BY_WIDTH(tagged_node_keys)
#define visit_branch GT_BY_WIDTH(visit_branch)
#define visit_leaf GT_BY_WIDTH(visit_leaf)

#undef GT_SIMD_WIDTH
#define GT_SIMD_WIDTH 1
#include "match/search/walk.h"

#ifdef GT_HAS_FOUR_LANES
#undef GT_SIMD_WIDTH
#define GT_SIMD_WIDTH 4
#include "match/search/walk.h"
#endif

#ifdef GT_HAS_SSE2
#undef GT_SIMD_WIDTH
#define GT_SIMD_WIDTH 8
#include "match/search/walk.h"
#endif
#undef GT_SIMD_WIDTH

gt_search_result gt_index_search(const gt_index *index, const float *query,
                                 gt_search_result rival) {
#ifdef GT_HAS_SSE2
    if (index->simd == GT_SIMD_EIGHT) return search_tree_x8(index, query, rival);
#endif
#ifdef GT_HAS_FOUR_LANES
    if (index->simd == GT_SIMD_EIGHT || index->simd == GT_SIMD_FOUR)
        return search_tree_x4(index, query, rival);
#endif
    return search_tree_x1(index, query, rival);
}
