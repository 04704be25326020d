/* Exact nearest-neighbour search over rows of floats.
 *
 * Rows are rotated onto their principal axes, so that bounding boxes fit them tightly, and
 * quantised to 16 bits. A 16-way k-d tree over them gives lower bounds on the cost, sixteen at a
 * time. Only rows whose bound could still win are compared in floats, so quantisation never changes
 * the result. */
#ifndef GT_MATCH_SEARCH_INDEX_H
#define GT_MATCH_SEARCH_INDEX_H

#include "core/error.h"
#include "core/memory.h"
#include "core/simd_target.h"

#include <gait/pose.h>

enum {
    GT_MAX_COLUMNS = 256,
    GT_FAN = 16, /* The children of a branch, and the rows of a leaf. */
    /* Quantised rows lie within the first radius, and queries are clamped to the second. The sum of
     * the radii fits in 16 bits, and its square in 31. */
    GT_ROW_RADIUS = 8000,
    GT_QUERY_RADIUS = 24000
};

/* A view of the rows to search. It owns no memory. */
typedef struct gt_table {
    const float *values;      /* Row-major. */
    const float *multipliers; /* The cost multiplier of each row, above 0. */
    int columns;
} gt_table;

/* One cache line of the tree: two columns of sixteen rows or box corners, interleaved. */
typedef struct gt_pairs {
    int16_t values[GT_FAN][2];
} gt_pairs;

/* The header of a tree node. Lines of gt_pairs follow it in memory. In a leaf they hold the rows.
 * In a branch they alternate between the low and high corners of the children's boxes. */
typedef struct gt_fan {
    float multipliers[GT_FAN]; /* The smallest under each child, or infinity for no child. */
    int32_t children[GT_FAN];  /* Row numbers in a leaf, and offsets into `lines` in a branch. */
} gt_fan;

enum { GT_FAN_LINES = sizeof(gt_fan) / sizeof(gt_pairs) };

typedef struct gt_index {
    gt_table table;
    const gt_pairs *lines; /* All tree nodes, starting with the root. */
    const float *center;   /* The mean of the rows. */
    const float *axes;     /* The scaled rotation matrix: `width` values for each column. */
    size_t size;           /* The index's memory, in bytes. */
    double scale;          /* Converts a distance between rows to quantised units. */
    double margin;         /* The most that rounding adds to the square root of a scaled cost. */
    int pair_count;        /* Half the number of rotated columns, rounded up. */
    int width;             /* The number of rotated columns, rounded up to a multiple of eight. */
    int height;            /* The levels of branches. It is 0 if the root is a leaf. */
    gt_simd_level simd;
    /* To search with other weights, set these in a copy of the index. A weighted cost is at least
     * the least weight times the plain cost, so the tree's bounds still hold once they are scaled.
     */
    const float *weights; /* For each column, or NULL. */
    float least_weight;
} gt_index;

typedef struct gt_search_result {
    int row;
    float cost;
} gt_search_result;

/* Builds an index of `count` rows of a table. There must be at least one, and their values must be
 * finite. */
gait_status gt_index_build(gt_arena *arena, const gt_table *table, const int *rows, int count,
                           gt_simd_level simd, gt_index *index, gait_error *error);

/* Returns a row's cost: its squared distance to the query, times its multiplier. Four independent
 * sums let the processor overlap the additions. */
static inline float gt_table_cost(const gt_table *table, int row, const float *query) {
    const float *values = table->values + (size_t)row * (size_t)table->columns;
    float sums[4] = {0, 0, 0, 0};
    int i = 0;
    for (; i + 4 <= table->columns; i += 4)
        for (int k = 0; k < 4; k++)
            sums[k] += (query[i + k] - values[i + k]) * (query[i + k] - values[i + k]);
    float sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (; i < table->columns; i++)
        sum += (query[i] - values[i]) * (query[i] - values[i]);
    return sum * table->multipliers[row];
}

/* The same with a weight for each column, unless `weights` is NULL. */
static inline float gt_weighted_cost(const gt_table *table, int row, const float *query,
                                     const float *weights) {
    if (!weights) return gt_table_cost(table, row, query);
    const float *values = table->values + (size_t)row * (size_t)table->columns;
    float sum = 0;
    for (int i = 0; i < table->columns; i++)
        sum += weights[i] * ((query[i] - values[i]) * (query[i] - values[i]));
    return sum * table->multipliers[row];
}

/* Returns the row with the lowest cost, or `rival` if no row beats it. Ties go to the lowest row
 * number, so a rival of GAIT_NONE wins them. The query's values must be within GT_MAX_QUERY_VALUE
 * of zero. */
gt_search_result gt_index_search(const gt_index *index, const float *query, gt_search_result rival);

/* The largest query value whose cost still fits in a float. */
#define GT_MAX_QUERY_VALUE 1e9F

#endif
