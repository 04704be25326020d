/* Timing, allocation and error handling for the benchmarks: see bench.h. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Seconds. A round is long beside the clock's cost and a cold start, and short enough that some
 * round meets a quiet machine. */
static const double ROUND = 0.0005;
static const double BUDGET = 0.15;

enum { LEAST_ROUNDS = 5, MOST_JOBS = 16, CACHE_LINE = 64 };

gait_error bench_error;

void bench_require(bool holds, const char *otherwise) {
    if (holds) return;
    fprintf(stderr, "gait-bench: %s\n", otherwise);
    exit(1);
}

void bench_ok(gait_status status) {
    bench_require(status == GAIT_OK, bench_error.message);
}

void *bench_alloc(size_t count, size_t size) {
    size_t bytes = (count * size / CACHE_LINE + 1) * CACHE_LINE;
    void *block = aligned_alloc(CACHE_LINE, bytes);
    bench_require(block != NULL, "out of memory");
    return memset(block, 0, bytes);
}

double bench_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return ldexp((double)(*seed >> 11), -53);
}

static double now(bool by_wall) {
    struct timespec time;
    clock_gettime(by_wall ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double time_runs(const bench_job *job, int runs) {
    double start = now(job->by_wall);
    for (int i = 0; i < runs; i++)
        job->run(job->context);
    return now(job->by_wall) - start;
}

/* Each round starts with a run that is not timed, so that no job pays for the cache that the one
 * before it used. */
void bench_race(bench_job *jobs, int count) {
    bench_require(count <= MOST_JOBS, "too many jobs in one race");
    int runs[MOST_JOBS];
    for (int i = 0; i < count; i++) {
        jobs[i].ns = INFINITY;
        runs[i] = 1;
        while (time_runs(&jobs[i], runs[i]) < ROUND / 2)
            runs[i] *= 2;
    }
    double end = now(false) + BUDGET * count;
    for (int round = 0; round < LEAST_ROUNDS || now(false) < end; round++)
        for (int i = 0; i < count; i++) {
            jobs[i].run(jobs[i].context);
            double ns = 1e9 * time_runs(&jobs[i], runs[i]) / (runs[i] * jobs[i].units);
            jobs[i].ns = fmin(jobs[i].ns, ns);
        }
}
