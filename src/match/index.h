/* Exact nearest-neighbour search over rows of floats.
 *
 * Rows are rotated onto their principal axes, where boxes fit them tightly, and rounded to 16 bits.
 * A 16-way k-d tree over those gives lower bounds on the cost, sixteen at a time. Only a row whose
 * bound could still win is measured in floats, so rounding never changes the answer. */
#ifndef GT_MATCH_INDEX_H
#define GT_MATCH_INDEX_H

#include "core/error.h"
#include "core/memory.h"

#include <gait/pose.h>

enum {
    GT_MAX_COLUMNS = 256,
    GT_FAN = 16, /* children of a branch, and rows of a leaf */
    /* Rows lie within the first radius, and queries are drawn in to the second. Their sum fits 16
     * bits, and its square 31. */
    GT_ROW_RADIUS = 8000,
    GT_QUERY_RADIUS = 24000
};

/* Rows, as the index sees them. Nothing is copied. */
typedef struct gt_table {
    const float *values;      /* row after row */
    const float *multipliers; /* of each row's cost; above 0 */
    int columns;
} gt_table;

/* Two columns of sixteen rows or corners, side by side. */
typedef struct gt_pairs {
    int16_t values[GT_FAN][2];
} gt_pairs;

/* What a branch or a leaf has besides its pairs, which follow it in memory: a leaf's rows, or the
 * low and high corners of a branch's boxes in turn. */
typedef struct gt_fan {
    float multipliers[GT_FAN]; /* the least within each child; infinite where there is none */
    int32_t children[GT_FAN];  /* a leaf's rows, or where a branch's children start in `lines` */
} gt_fan;

enum { GT_FAN_LINES = sizeof(gt_fan) / sizeof(gt_pairs) };

typedef struct gt_index {
    gt_table table;
    const gt_pairs *lines; /* branches and leaves, the root first */
    const float *center;
    const float *axes; /* for each column, what it adds to each of `width` scaled rotated columns */
    size_t size;       /* in bytes */
    double scale;      /* from a distance between rows to one between rotated rows */
    double margin;     /* the most that rounding adds to the root of a scaled cost */
    int pair_count;    /* half the rotated columns that are kept */
    int width;         /* those columns, rounded up to a multiple of eight */
    int height;        /* levels of branches; 0 if the root is a leaf */
    gait_simd simd;
} gt_index;

typedef struct gt_found {
    int row;
    float cost;
} gt_found;

/* Indexes `count` rows of a table, at least one, whose values are finite. */
gait_status gt_index_build(gt_arena *arena, const gt_table *table, const int *rows, int count,
                           gait_simd simd, gt_index *index, gait_error *error);

/* The squared distance, times the row's multiplier. Four sums, so that they need not wait for each
 * other. */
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

/* The row of least cost, the lowest among equals; or `rival` if none beats it. A rival of GAIT_NONE
 * wins its ties. Values of the query must lie within GT_FARTHEST. */
gt_found gt_index_search(const gt_index *index, const float *query, gt_found rival);

/* Beyond this, a float could not hold a cost. */
#define GT_FARTHEST 1e9F

gt_found gt_index_search_four(const gt_index *index, const float *query, gt_found rival);
gt_found gt_index_search_eight(const gt_index *index, const float *query, gt_found rival);

#endif
