/* The branch-and-bound search of the index. search.c includes this once for each SIMD width, after
 * defining what the widths share.
 *
 * A key is a lower bound on the scaled cost of a child or a row. Its low bits hold the lane number,
 * so the keys of a node are distinct, and the next child to visit is the one with the smallest key
 * above the last. */
#include "match/search/lanes.h"

enum { VECTORS_PER_NODE = GT_FAN / GT_SEARCH_LANES };

typedef struct node_keys {
    gt_search_floats of[VECTORS_PER_NODE];
} node_keys;

GT_SIMD void set_best_row(search_state *state, gt_search_result best) {
    const gt_index *index = state->index;
    double plain = best.cost; /* The highest unweighted cost that could still win. */
    if (index->weights) plain = index->least_weight > 0 ? plain / index->least_weight : INFINITY;
    double reach = sqrt(plain) * index->scale + index->margin;
    state->best = best;
    state->ceiling = (float)gt_min(reach * reach * SEARCH_SLACK, HIGHEST_KEY);
}

GT_SIMD node_keys tagged_node_keys(const search_state *state, const gt_fan *node,
                                   const gt_search_ints *sums) {
    static const int32_t lanes[GT_FAN] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    node_keys all;
    for (ptrdiff_t v = 0; v < VECTORS_PER_NODE; v++)
        all.of[v] = keys_tag(
            keys_from_sums(sums[v], state->beyond, node->multipliers + v * GT_SEARCH_LANES),
            pairs_load(lanes + v * GT_SEARCH_LANES));
    return all;
}

/* Returns the keys of a node's sixteen boxes or rows. */
GT_SIMD node_keys measure_node(const search_state *state, const gt_pairs *at, bool boxes) {
    gt_search_ints sums[VECTORS_PER_NODE];
    for (int v = 0; v < VECTORS_PER_NODE; v++)
        sums[v] = pairs_splat(0);
    const gt_pairs *line = at + GT_FAN_LINES;
    for (int i = 0; i < state->index->pair_count; i++, line += boxes ? 2 : 1) {
        gt_search_ints query = pairs_splat(state->pairs[i]);
        for (ptrdiff_t v = 0; v < VECTORS_PER_NODE; v++) {
            gt_search_ints nearest = pairs_load(line->values[v * GT_SEARCH_LANES]);
            if (boxes)
                nearest =
                    pairs_clamp(query, nearest, pairs_load(line[1].values[v * GT_SEARCH_LANES]));
            sums[v] = pairs_add_gap(sums[v], query, nearest);
        }
    }
    return tagged_node_keys(state, (const gt_fan *)at, sums);
}

GT_SIMD float next_node_key(const node_keys *all, float last) {
    gt_search_floats least = keys_above(all->of[0], last);
    for (int v = 1; v < VECTORS_PER_NODE; v++)
        least = keys_min(least, keys_above(all->of[v], last));
    return keys_least(least);
}

GT_SIMD int child_of_key(const gt_pairs *at, float key) {
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    return ((const gt_fan *)at)->children[bits % GT_FAN];
}

GT_SIMD void visit_leaf(search_state *state, const gt_pairs *leaf) {
    node_keys all = measure_node(state, leaf, false);
    float key = 0;
    while ((key = next_node_key(&all, key)) <= state->ceiling) {
        int row = child_of_key(leaf, key);
        float cost =
            gt_weighted_cost(&state->index->table, row, state->query, state->index->weights);
        if (cost < state->best.cost || (cost == state->best.cost && row < state->best.row))
            set_best_row(state, (gt_search_result){row, cost});
    }
}

GT_SIMD_ENTRY void visit_branch(search_state *state, const gt_pairs *branch, int height) {
    node_keys all = measure_node(state, branch, true);
    const gt_pairs *lines = state->index->lines;
    size_t leaf_size = (size_t)(GT_FAN_LINES + state->index->pair_count) * sizeof *lines;
    for (float key = next_node_key(&all, 0); key <= state->ceiling;) {
        const gt_pairs *child = lines + child_of_key(branch, key);
        key = next_node_key(&all, key);
        /* Between a character's searches, the tree leaves the cache. */
        if (key <= state->ceiling) gt_prefetch_lines(lines + child_of_key(branch, key), leaf_size);
        if (height > 1)
            visit_branch(state, child, height - 1);
        else
            visit_leaf(state, child);
    }
}

GT_SIMD void rotate_query(const gt_index *index, const float *query, float *rotated) {
    for (int first = 0; first < 2 * index->pair_count; first += 8) {
        const float *axis = index->axes + first;
        gt_f8 sum = gt_f8_splat(0);
        for (int i = 0; i < index->table.columns; i++, axis += index->width)
            sum =
                gt_f8_add_product(sum, gt_f8_load(axis), gt_f8_splat(query[i] - index->center[i]));
        gt_f8_store(rotated + first, sum);
    }
}

/* Rotates and quantises the query. A distant query is clamped to a ball around the rows, so that it
 * fits in 16 bits. The bound stays valid: a row's squared distance to the real query is at least
 * that to the clamped one, plus the squared distance between the two. */
GT_SIMD void quantise_query(search_state *state) {
    float rotated[GT_MAX_COLUMNS] = {0};
    int16_t rounded[GT_MAX_COLUMNS];
    int count = 2 * state->index->pair_count;
    rotate_query(state->index, state->query, rotated);
    double squared = 0;
    for (int i = 0; i < count; i++)
        squared += (double)rotated[i] * rotated[i];
    double length = gt_max(sqrt(squared), GT_QUERY_RADIUS);
    double excess = length - GT_QUERY_RADIUS;
    float shrink = (float)(GT_QUERY_RADIUS / length);
    /* The bias makes the value positive, so that truncation rounds it. */
    for (int i = 0; i < count; i++)
        rounded[i] = (int16_t)((int)(rotated[i] * shrink + 32768.5F) - 32768);
    memcpy(state->pairs, rounded, (size_t)count * sizeof *rounded);
    state->beyond = (float)(excess * excess + 1);
}

GT_SIMD_ENTRY gt_search_result search_tree(const gt_index *index, const float *query,
                                           gt_search_result rival) {
    search_state state;
    state.index = index;
    state.query = query;
    set_best_row(&state, rival);
    quantise_query(&state);
    if (index->height > 0)
        visit_branch(&state, index->lines, index->height);
    else
        visit_leaf(&state, index->lines);
    return state.best;
}
