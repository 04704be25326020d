/* The match search against brute force. It reaches inside the library, for the search alone is no
 * public function. */
#include "matched.h"

#include "graph/matcher.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { POSES = 50000, QUERIES = 2000, BRUTE_QUERIES = 40, PASSES = 5, COLD_QUERIES = 40 };
enum { CACHES = 96 << 20 }; /* bytes that push all else out of a processor's caches */

typedef struct race {
    const gt_index *index;
    float *queries, *rows; /* the searchable rows side by side, for brute force */
    float *multipliers;
    int columns, count;
    float costs[QUERIES], brute_costs[BRUTE_QUERIES];
} race;

static void search_one(race *r, int query) {
    const float *values = r->queries + (ptrdiff_t)query * r->columns;
    r->costs[query] =
        gt_index_search(r->index, values, (gt_search_result){GAIT_NONE, INFINITY}).cost;
}

static void search_all(void *context) {
    for (int query = 0; query < QUERIES; query++)
        search_one(context, query);
}

static void brute_force(void *context) {
    race *r = context;
    for (ptrdiff_t q = 0; q < BRUTE_QUERIES; q++) {
        const float *query = r->queries + q * (QUERIES / BRUTE_QUERIES) * r->columns;
        const float *row = r->rows;
        float least = INFINITY;
        for (int i = 0; i < r->count; i++, row += r->columns) {
            float cost = 0;
            for (int k = 0; k < r->columns; k++)
                cost += (query[k] - row[k]) * (query[k] - row[k]);
            if (cost * r->multipliers[i] < least) least = cost * r->multipliers[i];
        }
        r->brute_costs[q] = least;
    }
}

/* The queries are shuffled, as those of a crowd are. One character's in order would be easier. */
static void record_queries(race *r, const gait_database *database) {
    gait_graph *graph;
    gait_character *character;
    const gt_matcher *matcher;
    gt_matcher_state *state;
    bench_ok(gait_graph_create(NULL, NULL, &graph, &bench_error));
    bench_ok(gait_graph_add_matching(graph, database, NULL, NULL, &bench_error));
    bench_ok(gait_graph_finish(graph, 0, &bench_error));
    bench_ok(gait_character_create(graph, NULL, &character, &bench_error));
    bench_ok(gt_matcher_find(character, 0, &matcher, &state, &bench_error));
    size_t size = (size_t)r->columns * sizeof(float);
    uint64_t seed = 1;
    for (ptrdiff_t count = 0; count < QUERIES;) {
        uint32_t before = state->searches;
        matched_steer(character, &seed);
        bench_ok(gait_character_tick(character, BENCH_DT, NULL, &bench_error));
        if (state->searches == before) continue;
        float *other =
            r->queries + (ptrdiff_t)(bench_random(&seed) * (double)(count + 1)) * r->columns;
        memmove(r->queries + count++ * r->columns, other, size);
        memcpy(other, gt_matcher_memory_of(matcher, state).query, size);
    }
    gait_character_destroy(character);
    gait_graph_destroy(graph);
}

static double ns_of_one(race *r, int query) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    search_one(r, query);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec);
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Each query counts with its fastest pass, so that it is the search that is slow, not the machine.
 */
static double slowest_hundredth(race *r) {
    static double ns[QUERIES];
    for (int pass = 0; pass < PASSES; pass++)
        for (int query = 0; query < QUERIES; query++)
            ns[query] = fmin(ns_of_one(r, query), pass == 0 ? INFINITY : ns[query]);
    qsort(ns, QUERIES, sizeof *ns, rising);
    return ns[QUERIES * 99 / 100];
}

static double median_when_cold(race *r) {
    double ns[COLD_QUERIES];
    volatile char *other = bench_alloc(CACHES, 1);
    for (int query = 0; query < COLD_QUERIES; query++) {
        for (int i = 0; i < CACHES; i += GT_ARENA_ALIGNMENT)
            other[i]++;
        ns[query] = ns_of_one(r, query);
    }
    free((void *)other);
    qsort(ns, COLD_QUERIES, sizeof *ns, rising);
    return ns[COLD_QUERIES / 2];
}

void bench_search(const bench_cast *cast) {
    matched m = matched_make(cast, POSES, true);
    const gt_tables *t = &m.database->tables;
    size_t size = (size_t)t->column_count * sizeof(float);
    race r = {.index = &m.database->partitions->index,
              .columns = t->column_count,
              .queries = bench_alloc(QUERIES, size),
              .rows = bench_alloc((size_t)t->row_count, size),
              .multipliers = bench_alloc((size_t)t->row_count, sizeof(float))};
    for (ptrdiff_t row = 0; row < t->row_count; row++) {
        if (!(t->rows[row].flags & GT_ROW_SEARCHABLE)) continue;
        memcpy(r.rows + (ptrdiff_t)r.count * r.columns, t->values + row * r.columns, size);
        r.multipliers[r.count++] = t->multipliers[row];
    }
    record_queries(&r, m.database);
    bench_job jobs[] = {{.run = search_all, &r, QUERIES}, {.run = brute_force, &r, BRUTE_QUERIES}};
    bench_race(jobs, COUNT(jobs));
    for (ptrdiff_t q = 0; q < BRUTE_QUERIES; q++)
        bench_require(fabsf(r.costs[q * (QUERIES / BRUTE_QUERIES)] - r.brute_costs[q]) <=
                          1e-5F * r.brute_costs[q],
                      "the search differs from brute force");
    bench_figure("searchPoses", "Searchable poses", r.count, "poses");
    bench_figure("searchValues", "Of each", r.columns, "values");
    bench_compare("searchVsBruteForce", "A search", jobs[0].ns, "scalar brute force", jobs[1].ns);
    bench_compare("searchP99VsBruteForce", "The slowest in a hundred", slowest_hundredth(&r),
                  "the same", jobs[1].ns);
    bench_compare("searchColdVsBruteForce", "With cold caches", median_when_cold(&r),
                  "the same, warm", jobs[1].ns);
    free(r.queries), free(r.rows), free(r.multipliers);
    matched_free(&m);
}
