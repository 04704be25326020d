/* Builds the search index that index.h describes. It finds the rows' principal axes, rotates and
 * quantises the rows, and sorts them into a 16-way k-d tree. */
#include "match/search/index.h"

#include "core/scalar.h"

#include <string.h>

enum {
    /* The search is exact with any axes, so a sample of the rows is enough. */
    MAX_COVARIANCE_ROWS = 16384,
    JACOBI_SWEEPS = 8 /* For the same reason, Jacobi's method need not converge. */
};

static void find_covariance(const gt_table *table, const int *rows, int count, float *center,
                            double *covariance) {
    ptrdiff_t n = table->columns;
    int step = count / MAX_COVARIANCE_ROWS + 1;
    int taken = (count + step - 1) / step;
    double sums[GT_MAX_COLUMNS] = {0};
    double offset[GT_MAX_COLUMNS];
    for (int r = 0; r < count; r += step)
        for (int i = 0; i < n; i++)
            sums[i] += table->values[rows[r] * n + i];
    for (int i = 0; i < n; i++)
        center[i] = (float)(sums[i] / taken);
    for (int r = 0; r < count; r += step) {
        for (int i = 0; i < n; i++)
            offset[i] = (double)table->values[rows[r] * n + i] - center[i];
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                covariance[i * n + j] += offset[i] * offset[j];
    }
}

/* Applies a Givens rotation to two rows, or two columns, of a matrix. */
static void givens_rotate(double *a, double *b, ptrdiff_t stride, ptrdiff_t count, gt_sincos by) {
    for (ptrdiff_t i = 0; i < count * stride; i += stride) {
        double first = a[i];
        a[i] = by.cos * first + by.sin * b[i];
        b[i] = by.cos * b[i] - by.sin * first;
    }
}

/* Principal component analysis by Jacobi's method. Sets `center` to the mean of the rows, and the
 * rows of the square matrix `axes` to unit axes, largest variance first. `covariance` is scratch
 * space of the same size. */
static void find_principal_axes(const gt_table *table, const int *rows, int count, float *center,
                                double *axes, double *covariance) {
    ptrdiff_t n = table->columns;
    for (ptrdiff_t i = 0; i < n * n; i++) {
        covariance[i] = 0;
        axes[i] = i % (n + 1) == 0;
    }
    find_covariance(table, rows, count, center, covariance);
    /* Two angles zero an off-diagonal entry. This one puts the larger variance first, so the sweeps
     * also sort the axes. */
    for (int sweep = 0; sweep < JACOBI_SWEEPS; sweep++)
        for (ptrdiff_t p = 0; p < n; p++)
            for (ptrdiff_t q = p + 1; q < n; q++) {
                double difference = covariance[p * n + p] - covariance[q * n + q];
                gt_sincos by = gt_sin_cos(gt_atan2(2 * covariance[p * n + q], difference) / 2);
                givens_rotate(covariance + p * n, covariance + q * n, 1, n, by);
                givens_rotate(covariance + p, covariance + q, n, n, by);
                givens_rotate(axes + p * n, axes + q * n, 1, n, by);
            }
}

/* The smallest radius that is scaled up to GT_ROW_RADIUS. It keeps the search's keys finite when
 * all rows are nearly equal. */
static const double MIN_ROW_RADIUS = 1e-2;

typedef struct index_builder {
    gt_index *index;
    const int *rows;
    int16_t *points; /* The rotated, quantised rows, `stride` values apart. */
    uint64_t *order; /* The low 32 bits index a point. The high bits hold its sort key. */
    gt_pairs *lines;
    ptrdiff_t stride;
    int used_lines;
} index_builder;

static const int16_t *sorted_point(const index_builder *builder, int position) {
    return builder->points + (uint32_t)builder->order[position] * builder->stride;
}

/* Returns the distance from the centre to the farthest row. */
static double row_radius(const gt_index *index, const int *rows, int count) {
    double most = 0;
    ptrdiff_t columns = index->table.columns;
    for (int r = 0; r < count; r++) {
        double squared = 0;
        for (int i = 0; i < columns; i++) {
            double offset = (double)index->table.values[rows[r] * columns + i] - index->center[i];
            squared += offset * offset;
        }
        most = gt_max(most, squared);
    }
    return gt_max(sqrt(most), MIN_ROW_RADIUS);
}

/* Rotates and quantises the rows, and sets the margin that covers the rounding. */
static void rotate_rows(index_builder *builder, int count) {
    const gt_index *index = builder->index;
    ptrdiff_t columns = index->table.columns;
    ptrdiff_t width = index->width;
    double most_multiplier = 0;
    for (int r = 0; r < count; r++) {
        float rotated[GT_MAX_COLUMNS];
        memset(rotated, 0, (size_t)width * sizeof *rotated);
        for (int i = 0; i < columns; i++) {
            float offset = index->table.values[builder->rows[r] * columns + i] - index->center[i];
            for (int k = 0; k < width; k++)
                rotated[k] += index->axes[i * width + k] * offset;
        }
        for (int k = 0; k < builder->stride; k++)
            builder->points[r * builder->stride + k] = (int16_t)floorf(rotated[k] + 0.5F);
        builder->order[r] = (uint64_t)r;
        most_multiplier = gt_max(most_multiplier, index->table.multipliers[builder->rows[r]]);
    }
    /* Quantising moves the row and the query by up to half a step each in every column, and float
     * rounding adds a little more. The 1 covers what the search adds to keep its keys above 0. */
    builder->index->margin = (1.25 * sqrt((double)builder->stride) + 1) * sqrt(most_multiplier);
}

/* Returns the column with the largest variance in a range of points. */
static int widest_column(const index_builder *builder, int first, int end) {
    enum { SAMPLES = 256 }; /* A sample of this many rows is enough. */
    int64_t sums[GT_MAX_COLUMNS];
    int64_t squares[GT_MAX_COLUMNS];
    int64_t taken = 0;
    int64_t most = -1;
    memset(sums, 0, (size_t)builder->stride * sizeof *sums);
    memset(squares, 0, (size_t)builder->stride * sizeof *squares);
    for (int at = first; at < end; at += (end - first) / SAMPLES + 1, taken++) {
        const int16_t *point = sorted_point(builder, at);
        for (int k = 0; k < builder->stride; k++) {
            sums[k] += point[k];
            squares[k] += (int64_t)point[k] * point[k];
        }
    }
    int widest = 0;
    for (int k = 0; k < builder->stride; k++) {
        int64_t spread = squares[k] * taken - sums[k] * sums[k];
        if (spread > most) {
            most = spread;
            widest = k;
        }
    }
    return widest;
}

/* Quickselect: moves the lowest values before `middle`. All values must be distinct. */
static void quickselect_lowest(uint64_t *values, int first, int middle, int end) {
    for (uint32_t random = 1; end - first > 1;) {
        random = random * 1664525U + 1013904223U;
        uint64_t pivot = values[first + (int)(((uint64_t)random * (uint64_t)(end - first)) >> 32)];
        int below = first;
        for (int i = first; i < end; i++) {
            uint64_t value = values[i];
            values[i] = values[below];
            values[below] = value;
            below += value <= pivot;
        }
        if (below == middle) return;
        if (below < middle)
            first = below;
        else
            end = below;
    }
}

/* Splits a range recursively at the median of its widest column, until each piece has `unit` rows.
 * Only the last piece may have fewer. */
static void split_rows(index_builder *builder, int first, int end, int unit) {
    if (end - first <= unit) return;
    int column = widest_column(builder, first, end);
    for (int at = first; at < end; at++)
        builder->order[at] = (uint64_t)(sorted_point(builder, at)[column] + 32768) << 32 |
                             (uint32_t)builder->order[at];
    int middle = first + (end - first + unit - 1) / unit / 2 * unit;
    quickselect_lowest(builder->order, first, middle, end);
    split_rows(builder, first, middle, unit);
    split_rows(builder, middle, end, unit);
}

/* Fills one lane of a node: the bounding box of a range of rows in a branch, or a single row in a
 * leaf. */
static void set_node_lane(const index_builder *builder, gt_pairs *at, int lane, int first, int end,
                          bool box) {
    int16_t low[GT_MAX_COLUMNS], high[GT_MAX_COLUMNS];
    float *least = &((gt_fan *)at)->multipliers[lane];
    memcpy(low, sorted_point(builder, first), (size_t)builder->stride * sizeof *low);
    memcpy(high, low, (size_t)builder->stride * sizeof *low);
    for (int i = first; i < end; i++) {
        const int16_t *point = sorted_point(builder, i);
        for (int k = 0; k < builder->stride; k++) {
            low[k] = (int16_t)gt_imin(low[k], point[k]);
            high[k] = (int16_t)gt_imax(high[k], point[k]);
        }
        *least = (float)gt_min(
            *least, builder->index->table.multipliers[builder->rows[(uint32_t)builder->order[i]]]);
    }
    for (int k = 0; k < builder->stride; k++) {
        gt_pairs *line = at + GT_FAN_LINES + (box ? k / 2 * 2 : k / 2);
        line->values[lane][k % 2] = low[k];
        if (box) line[1].values[lane][k % 2] = high[k];
    }
}

static int lines_per_node(const gt_index *index, bool branch) {
    return GT_FAN_LINES + index->pair_count * (branch ? 2 : 1);
}

/* Builds a branch whose children hold `unit` rows each, or a leaf if `unit` is 1. Returns its first
 * line. */
static int build_index_node(index_builder *builder, int first, int end, int unit) {
    int start = builder->used_lines;
    gt_fan *node = (gt_fan *)(builder->lines + start);
    builder->used_lines += lines_per_node(builder->index, unit > 1);
    if (unit > 1) split_rows(builder, first, end, unit);
    for (int lane = 0; lane < GT_FAN; lane++, first += unit) {
        node->multipliers[lane] = INFINITY;
        if (first >= end) continue;
        int last = gt_imin(first + unit, end);
        set_node_lane(builder, builder->lines + start, lane, first, last, unit > 1);
        node->children[lane] = unit > 1 ? build_index_node(builder, first, last, unit / GT_FAN)
                                        : builder->rows[(uint32_t)builder->order[first]];
    }
    return start;
}

static gait_status find_index_axes(gt_arena *arena, gt_arena *scratch, gt_index *index,
                                   const int *rows, int count, gait_error *error) {
    ptrdiff_t columns = index->table.columns;
    ptrdiff_t width = index->width;
    float *center = GT_ARENA_NEW(arena, float, columns);
    float *axes = GT_ARENA_NEW(arena, float, (columns * width));
    double *exact = GT_ARENA_NEW(scratch, double, 2 * columns * columns);
    if (!center || !axes || !exact) return GT_NO_MEMORY(error);
    find_principal_axes(&index->table, rows, count, center, exact, exact + columns * columns);
    index->center = center;
    index->axes = axes;
    index->scale = GT_ROW_RADIUS / row_radius(index, rows, count);
    for (int k = 0; k < columns && k < 2 * index->pair_count; k++)
        for (int i = 0; i < columns; i++)
            axes[i * width + k] = (float)(exact[k * columns + i] * index->scale);
    index->size = (size_t)(columns * (width + 1)) * sizeof(float);
    return GAIT_OK;
}

static gait_status build_index_tree(gt_arena *arena, gt_arena *scratch, gt_index *index,
                                    const int *rows, int count, gait_error *error) {
    GT_TRY(find_index_axes(arena, scratch, index, rows, count, error));
    size_t line_count = 0;
    int unit = 1;
    for (;; unit *= GT_FAN, index->height++) {
        int node_count = (count - 1) / unit / GT_FAN + 1;
        line_count += (size_t)node_count * (size_t)lines_per_node(index, unit > 1);
        if (node_count == 1) break;
    }
    index_builder builder = {
        .index = index, .rows = rows, .stride = 2 * (ptrdiff_t)index->pair_count};
    builder.points = GT_ARENA_NEW(scratch, int16_t, (count * builder.stride));
    builder.order = GT_ARENA_NEW(scratch, uint64_t, count);
    builder.lines = GT_ARENA_NEW(arena, gt_pairs, line_count);
    index->lines = builder.lines;
    if (!builder.points || !builder.order || !builder.lines) return GT_NO_MEMORY(error);
    index->size += line_count * sizeof(gt_pairs);
    rotate_rows(&builder, count);
    build_index_node(&builder, 0, count, unit);
    return GAIT_OK;
}

gait_status gt_index_build(gt_arena *arena, const gt_table *table, const int *rows, int count,
                           gt_simd_level simd, gt_index *index, gait_error *error) {
    *index = (gt_index){.table = *table, .pair_count = (table->columns + 1) / 2, .simd = simd};
    index->width = (2 * index->pair_count + 7) / 8 * 8;
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gait_status status = build_index_tree(arena, &scratch, index, rows, count, error);
    gt_arena_free(&scratch);
    return status;
}
