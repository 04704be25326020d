/* Building the index. */
#include "match/index.h"

#include "core/scalar.h"
#include "match/principal.h"

#include <string.h>

/* Rows that lie closer together than this are not magnified further, which keeps keys finite. */
static const double LEAST_RADIUS = 1e-2;

typedef struct builder {
    gt_index *index;
    const int *rows;
    int16_t *points; /* the rotated rows, `stride` apart */
    uint64_t *order; /* indices of points, below what they are being sorted by */
    gt_pairs *lines;
    ptrdiff_t stride;
    int used_lines;
} builder;

static const int16_t *point_at(const builder *b, int place) {
    return b->points + (uint32_t)b->order[place] * b->stride;
}

static double radius_of(const gt_index *index, const int *rows, int count) {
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
    return gt_max(sqrt(most), LEAST_RADIUS);
}

static void rotate_rows(builder *b, int count) {
    const gt_index *index = b->index;
    ptrdiff_t columns = index->table.columns, width = index->width;
    double most_multiplier = 0;
    for (int r = 0; r < count; r++) {
        float rotated[GT_MAX_COLUMNS];
        memset(rotated, 0, (size_t)width * sizeof *rotated);
        for (int i = 0; i < columns; i++) {
            float offset = index->table.values[b->rows[r] * columns + i] - index->center[i];
            for (int k = 0; k < width; k++)
                rotated[k] += index->axes[i * width + k] * offset;
        }
        for (int k = 0; k < b->stride; k++)
            b->points[r * b->stride + k] = (int16_t)floorf(rotated[k] + 0.5F);
        b->order[r] = (uint64_t)r;
        most_multiplier = gt_max(most_multiplier, index->table.multipliers[b->rows[r]]);
    }
    /* Row and query are each rounded by half a step in every column, and by less in floats. The 1
     * is what the search adds to keep keys above 0. */
    b->index->margin = (1.25 * sqrt((double)b->stride) + 1) * sqrt(most_multiplier);
}

static int widest_column(const builder *b, int first, int end) {
    enum { SAMPLES = 256 }; /* rows that are enough to tell */
    int64_t sums[GT_MAX_COLUMNS], squares[GT_MAX_COLUMNS], taken = 0, most = -1;
    memset(sums, 0, (size_t)b->stride * sizeof *sums);
    memset(squares, 0, (size_t)b->stride * sizeof *squares);
    for (int at = first; at < end; at += (end - first) / SAMPLES + 1, taken++) {
        const int16_t *point = point_at(b, at);
        for (int k = 0; k < b->stride; k++)
            sums[k] += point[k], squares[k] += (int64_t)point[k] * point[k];
    }
    int widest = 0;
    for (int k = 0; k < b->stride; k++) {
        int64_t spread = squares[k] * taken - sums[k] * sums[k];
        if (spread > most) most = spread, widest = k;
    }
    return widest;
}

/* Moves the lowest values before `middle`. They all differ. */
static void select_lowest(uint64_t *values, int first, int middle, int end) {
    for (uint32_t random = 1; end - first > 1;) {
        random = random * 1664525U + 1013904223U;
        uint64_t pivot = values[first + (int)(((uint64_t)random * (uint64_t)(end - first)) >> 32)];
        int below = first;
        for (int i = first; i < end; i++) {
            uint64_t value = values[i];
            values[i] = values[below], values[below] = value;
            below += value <= pivot;
        }
        if (below == middle) return;
        if (below < middle)
            first = below;
        else
            end = below;
    }
}

/* Halves a run again and again, until its parts hold `unit` rows; only the last holds fewer. */
static void split(builder *b, int first, int end, int unit) {
    if (end - first <= unit) return;
    int column = widest_column(b, first, end);
    for (int at = first; at < end; at++)
        b->order[at] = (uint64_t)(point_at(b, at)[column] + 32768) << 32 | (uint32_t)b->order[at];
    int middle = first + (end - first + unit - 1) / unit / 2 * unit;
    select_lowest(b->order, first, middle, end);
    split(b, first, middle, unit);
    split(b, middle, end, unit);
}

/* Sets one lane of a branch to the box around a run of rows, or of a leaf to a single row. */
static void set_lane(const builder *b, gt_pairs *at, int lane, int first, int end, bool box) {
    int16_t low[GT_MAX_COLUMNS], high[GT_MAX_COLUMNS];
    float *least = &((gt_fan *)at)->multipliers[lane];
    memcpy(low, point_at(b, first), (size_t)b->stride * sizeof *low);
    memcpy(high, low, (size_t)b->stride * sizeof *low);
    for (int i = first; i < end; i++) {
        const int16_t *point = point_at(b, i);
        for (int k = 0; k < b->stride; k++) {
            low[k] = (int16_t)gt_imin(low[k], point[k]);
            high[k] = (int16_t)gt_imax(high[k], point[k]);
        }
        *least = (float)gt_min(*least, b->index->table.multipliers[b->rows[(uint32_t)b->order[i]]]);
    }
    for (int k = 0; k < b->stride; k++) {
        gt_pairs *line = at + GT_FAN_LINES + (box ? k / 2 * 2 : k / 2);
        line->values[lane][k % 2] = low[k];
        if (box) line[1].values[lane][k % 2] = high[k];
    }
}

static int lines_of(const gt_index *index, bool branch) {
    return GT_FAN_LINES + index->pair_count * (branch ? 2 : 1);
}

/* Makes a branch whose children hold `unit` rows each, or a leaf if that is 1. */
static int grow(builder *b, int first, int end, int unit) {
    int start = b->used_lines;
    gt_fan *fan = (gt_fan *)(b->lines + start);
    b->used_lines += lines_of(b->index, unit > 1);
    if (unit > 1) split(b, first, end, unit);
    for (int lane = 0; lane < GT_FAN; lane++, first += unit) {
        fan->multipliers[lane] = INFINITY;
        if (first >= end) continue;
        int last = gt_imin(first + unit, end);
        set_lane(b, b->lines + start, lane, first, last, unit > 1);
        fan->children[lane] =
            unit > 1 ? grow(b, first, last, unit / GT_FAN) : b->rows[(uint32_t)b->order[first]];
    }
    return start;
}

static gait_status find_axes(gt_arena *arena, gt_arena *scratch, gt_index *index, const int *rows,
                             int count, gait_error *error) {
    ptrdiff_t columns = index->table.columns, width = index->width;
    float *center = GT_ARENA_NEW(arena, float, columns);
    float *axes = GT_ARENA_NEW(arena, float, (columns * width));
    double *exact = GT_ARENA_NEW(scratch, double, 2 * columns * columns);
    if (!center || !axes || !exact) return GT_NO_MEMORY(error);
    gt_principal_axes(&index->table, rows, count, center, exact, exact + columns * columns);
    index->center = center, index->axes = axes;
    index->scale = GT_ROW_RADIUS / radius_of(index, rows, count);
    for (int k = 0; k < columns && k < 2 * index->pair_count; k++)
        for (int i = 0; i < columns; i++)
            axes[i * width + k] = (float)(exact[k * columns + i] * index->scale);
    index->size = (size_t)(columns * (width + 1)) * sizeof(float);
    return GAIT_OK;
}

static gait_status build(gt_arena *arena, gt_arena *scratch, gt_index *index, const int *rows,
                         int count, gait_error *error) {
    GT_TRY(find_axes(arena, scratch, index, rows, count, error));
    size_t line_count = 0;
    int unit = 1;
    for (;; unit *= GT_FAN, index->height++) {
        int fans = (count - 1) / unit / GT_FAN + 1;
        line_count += (size_t)fans * (size_t)lines_of(index, unit > 1);
        if (fans == 1) break;
    }
    builder b = {.index = index, .rows = rows, .stride = 2 * (ptrdiff_t)index->pair_count};
    b.points = GT_ARENA_NEW(scratch, int16_t, (count * b.stride));
    b.order = GT_ARENA_NEW(scratch, uint64_t, count);
    index->lines = b.lines = GT_ARENA_NEW(arena, gt_pairs, line_count);
    if (!b.points || !b.order || !b.lines) return GT_NO_MEMORY(error);
    index->size += line_count * sizeof(gt_pairs);
    rotate_rows(&b, count);
    grow(&b, 0, count, unit);
    return GAIT_OK;
}

gait_status gt_index_build(gt_arena *arena, const gt_table *table, const int *rows, int count,
                           gait_simd simd, gt_index *index, gait_error *error) {
    *index = (gt_index){.table = *table, .pair_count = (table->columns + 1) / 2, .simd = simd};
    index->width = (2 * index->pair_count + 7) / 8 * 8;
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gait_status status = build(arena, &scratch, index, rows, count, error);
    gt_arena_free(&scratch);
    return status;
}
