/* The search against brute force. */
#include "core/simd_target.h"
#include "match/search/index.h"
#include "support/heap.h"

#include <stdlib.h>

typedef struct cloud {
    gt_table table;
    float *values, *multipliers;
    int *rows;
    int total, count; /* rows of the table, and those that are indexed */
} cloud;

/* Wandering curves, as clips make, with repeated rows, holes, and costs that vary. */
static cloud make_cloud(int total, int columns, double size, bool costs, uint64_t *seed) {
    cloud c = {.values = calloc((size_t)total * columns, sizeof(float)),
               .multipliers = calloc(total, sizeof(float)),
               .rows = calloc(total, sizeof(int)),
               .total = total};
    for (int row = 0; row < total; row++) {
        for (int i = 0; i < columns; i++) {
            float *value = &c.values[row * columns + i];
            double step = row % 7 == 3 ? 0 : random_between(seed, -size, size) / (1 + i % 5);
            *value = (float)(row % 50 == 0 ? 3 * size + 10 * step : value[-columns] + step);
        }
        c.multipliers[row] = costs ? (float)pow(10, random_between(seed, -2, 1)) : 1;
        if (row % 11 != 5) c.rows[c.count++] = row;
    }
    c.table = (gt_table){c.values, c.multipliers, columns};
    return c;
}

static void free_cloud(cloud *c) {
    free(c->values);
    free(c->multipliers);
    free(c->rows);
}

static gt_search_result brute_force(const cloud *c, const float *query, gt_search_result best) {
    for (int i = 0; i < c->count; i++) {
        float cost = gt_table_cost(&c->table, c->rows[i], query);
        if (cost < best.cost) best = (gt_search_result){c->rows[i], cost};
    }
    return best;
}

static void check_cloud(int total, int columns, double size, bool costs) {
    static const double distances[] = {0, 0.01, 1, 10, 100, 1e4, 1e7};
    uint64_t seed = (uint64_t)total + columns;
    cloud c = make_cloud(total, columns, size, costs, &seed);
    gt_arena arena = gt_arena_make(NULL);
    gt_index index;
    assert_ok(gt_index_build(&arena, &c.table, c.rows, c.count, GT_SIMD_NONE, &index, &failure));
    for (int round = 0; round < 70; round++) {
        float query[GT_MAX_COLUMNS];
        int near = (int)random_between(&seed, 0, total - 0.5);
        for (int i = 0; i < columns; i++)
            query[i] =
                c.values[near * columns + i] +
                (float)(fmin(size * distances[round % 7], 1e8) * random_between(&seed, -1, 1));
        gt_search_result rival = {GAIT_NONE,
                                  round % 3 == 0 ? gt_table_cost(&c.table, near, query) : INFINITY};
        gt_search_result expected = brute_force(&c, query, rival);
        for (int simd = 0; simd <= (int)gt_simd_widest(); simd++) {
            index.simd = (gt_simd_level)simd;
            gt_search_result found = gt_index_search(&index, query, rival);
            assert_int_equal(found.row, expected.row);
            assert_true(found.cost == expected.cost);
        }
    }
    gt_arena_free(&arena);
    free_cloud(&c);
}

TEST(it_finds_what_brute_force_finds_at_every_size) {
    static const int totals[] = {1, 2, 17, 18, 19, 281, 283, 5000};
    for (int i = 0; i < GT_COUNT(totals); i++) {
        check_cloud(totals[i], 27, 1, false);
        check_cloud(totals[i], 27, 1, true);
    }
}

TEST(and_for_any_number_of_columns) {
    static const int columns[] = {1, 2, 3, 8, 33, 100};
    for (int i = 0; i < GT_COUNT(columns); i++)
        check_cloud(700, columns[i], 1, i % 2);
}

TEST(and_for_rows_that_are_tiny_huge_or_all_the_same) {
    check_cloud(500, 9, 1e-6, true);
    check_cloud(500, 9, 1e4, true);
    check_cloud(500, 9, 0, false);
}

TEST(a_cost_is_the_squared_distance_times_the_multiplier) {
    float values[] = {1, 2, 3, 4, 5};
    float query[] = {0, 0, 0, 0, 1};
    float half = 0.5F;
    assert_near(gt_table_cost(&(gt_table){values, &half, 5}, 0, query), 23, 0);
}

static gait_status build_index(const gait_allocator *allocator, void *context) {
    const cloud *c = context;
    gt_arena arena = gt_arena_make(allocator);
    gt_index index;
    gait_status status =
        gt_index_build(&arena, &c->table, c->rows, c->count, GT_SIMD_NONE, &index, &failure);
    if (status == GAIT_OK) assert_true(index.size < (size_t)c->count * 27 * sizeof(float));
    gt_arena_free(&arena);
    return status;
}

TEST(it_is_smaller_than_its_rows_and_survives_no_memory) {
    uint64_t seed = 1;
    cloud c = make_cloud(1000, 27, 1, false, &seed);
    assert_survives_no_memory(build_index, &c);
    free_cloud(&c);
}

RUN(CASE(it_finds_what_brute_force_finds_at_every_size), CASE(and_for_any_number_of_columns),
    CASE(and_for_rows_that_are_tiny_huge_or_all_the_same),
    CASE(a_cost_is_the_squared_distance_times_the_multiplier),
    CASE(it_is_smaller_than_its_rows_and_survives_no_memory))
