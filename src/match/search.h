/* The walk down the index, at the width of the file that includes this. A key is a lower bound on
 * the scaled cost of a child or a row. Its lowest bits name the lane, so keys all differ, and the
 * next to visit is the least above the last. */
#ifndef GT_MATCH_SEARCH_H
#define GT_MATCH_SEARCH_H

#include "core/scalar.h"
#include "match/index.h"
#include "match/index_lanes.h"

enum { VECTORS = GT_FAN / GT_WIDE };

/* Covers what floats lose of a cost, of the rotation, and to a key's tag. */
static const double FLOAT_SLACK = 1 + 1e-4;

/* Above every real key, and below those of missing children. */
static const double HIGHEST_KEY = 1e38;

typedef struct walk {
    const gt_index *index;
    const float *query;
    gt_found best;
    float ceiling; /* no key above it can win */
    float beyond;  /* the squared distance by which the query was drawn in; above 0 */
    int32_t pairs[GT_MAX_COLUMNS / 2];
} walk;

typedef struct keys {
    gt_floats of[VECTORS];
} keys;

GT_SIMD void set_best(walk *w, gt_found best) {
    double reach = sqrt((double)best.cost) * w->index->scale + w->index->margin;
    w->best = best;
    w->ceiling = (float)gt_min(reach * reach * FLOAT_SLACK, HIGHEST_KEY);
}

GT_SIMD keys keys_of_sums(const walk *w, const gt_fan *fan, const gt_ints *sums) {
    static const int32_t lanes[GT_FAN] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    keys all;
    for (ptrdiff_t v = 0; v < VECTORS; v++)
        all.of[v] = keys_tag(keys_of(sums[v], w->beyond, fan->multipliers + v * GT_WIDE),
                             pairs_load(lanes + v * GT_WIDE));
    return all;
}

GT_SIMD keys measure(const walk *w, const gt_pairs *at, bool boxes) {
    gt_ints sums[VECTORS];
    for (int v = 0; v < VECTORS; v++)
        sums[v] = pairs_splat(0);
    const gt_pairs *line = at + GT_FAN_LINES;
    for (int i = 0; i < w->index->pair_count; i++, line += boxes ? 2 : 1) {
        gt_ints query = pairs_splat(w->pairs[i]);
        for (ptrdiff_t v = 0; v < VECTORS; v++) {
            gt_ints nearest = pairs_load(line->values[v * GT_WIDE]);
            if (boxes)
                nearest = pairs_clamp(query, nearest, pairs_load(line[1].values[v * GT_WIDE]));
            sums[v] = pairs_add_gap(sums[v], query, nearest);
        }
    }
    return keys_of_sums(w, (const gt_fan *)at, sums);
}

GT_SIMD float next_key(const keys *all, float last) {
    gt_floats least = keys_above(all->of[0], last);
    for (int v = 1; v < VECTORS; v++)
        least = keys_min(least, keys_above(all->of[v], last));
    return keys_least(least);
}

GT_SIMD int child_of(const gt_pairs *at, float key) {
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    return ((const gt_fan *)at)->children[bits % GT_FAN];
}

GT_SIMD void visit_leaf(walk *w, const gt_pairs *leaf) {
    keys all = measure(w, leaf, false);
    float key = 0;
    while ((key = next_key(&all, key)) <= w->ceiling) {
        int row = child_of(leaf, key);
        float cost = gt_table_cost(&w->index->table, row, w->query);
        if (cost < w->best.cost || (cost == w->best.cost && row < w->best.row))
            set_best(w, (gt_found){row, cost});
    }
}

GT_SIMD_ENTRY void visit_branch(walk *w, const gt_pairs *branch, int height) {
    keys all = measure(w, branch, true);
    float key = 0;
    while ((key = next_key(&all, key)) <= w->ceiling) {
        const gt_pairs *child = w->index->lines + child_of(branch, key);
        if (height > 1)
            visit_branch(w, child, height - 1);
        else
            visit_leaf(w, child);
    }
}

GT_SIMD void rotate(const gt_index *index, const float *query, float *rotated) {
    for (int first = 0; first < 2 * index->pair_count; first += 8) {
        const float *axis = index->axes + first;
        gt_f8 sum = gt_f8_splat(0);
        for (int i = 0; i < index->table.columns; i++, axis += index->width)
            sum =
                gt_f8_add_product(sum, gt_f8_load(axis), gt_f8_splat(query[i] - index->center[i]));
        gt_f8_store(rotated + first, sum);
    }
}

/* A far query is drawn in to the nearest point of a ball around the rows. No row is nearer to the
 * query than the root of its squared distance to that point plus the squared distance drawn. */
GT_SIMD void place_query(walk *w) {
    float rotated[GT_MAX_COLUMNS] = {0};
    int16_t rounded[GT_MAX_COLUMNS];
    int count = 2 * w->index->pair_count;
    rotate(w->index, w->query, rotated);
    double squared = 0;
    for (int i = 0; i < count; i++)
        squared += (double)rotated[i] * rotated[i];
    double length = gt_max(sqrt(squared), GT_QUERY_RADIUS), drawn = length - GT_QUERY_RADIUS;
    float shrink = (float)(GT_QUERY_RADIUS / length);
    for (int i = 0; i < count; i++) /* truncation rounds, once the number is positive */
        rounded[i] = (int16_t)((int)(rotated[i] * shrink + 32768.5F) - 32768);
    memcpy(w->pairs, rounded, (size_t)count * sizeof *rounded);
    w->beyond = (float)(drawn * drawn + 1);
}

GT_SIMD_ENTRY gt_found search(const gt_index *index, const float *query, gt_found rival) {
    walk w;
    w.index = index, w.query = query;
    set_best(&w, rival);
    place_query(&w);
    if (index->height > 0)
        visit_branch(&w, index->lines, index->height);
    else
        visit_leaf(&w, index->lines);
    return w.best;
}

#endif
