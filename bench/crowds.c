/* How the frame scales: with characters, with threads, and with levels of detail. */
#include "troop.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL = 1000, MANY = 10000, THREADS = 2, FEW_JOINTS = 24, SELDOM = 4 };

typedef struct threaded {
    troop *troop;
    gait_worker *workers[THREADS];
    int threads;
} threaded;

#ifdef _OPENMP
static void frame_on_threads(void *context) {
    const threaded *job = context;
    int count = job->troop->plan.count;
    int threads = job->threads;
#pragma omp parallel for num_threads(threads)
    for (int i = 0; i < threads; i++)
        gait_crowd_update(&job->troop->crowd, count * i / threads, count * (i + 1) / threads,
                          job->workers[i], NULL);
}

static void race_threads(troop *t, const char *key, const char *label) {
    threaded two = {.troop = t, .threads = THREADS};
    for (int i = 0; i < THREADS; i++)
        bench_ok(gait_worker_create(t->cast->skeleton, NULL, &two.workers[i], &bench_error));
    threaded one = two;
    one.threads = 1;
    bench_job jobs[] = {{.run = frame_on_threads, &two, t->plan.count, .by_wall = true},
                        {.run = frame_on_threads, &one, t->plan.count, .by_wall = true}};
    bench_race(jobs, COUNT(jobs));
    bench_compare(key, label, jobs[0].ns, "one thread", jobs[1].ns);
    for (int i = 0; i < THREADS; i++)
        gait_worker_destroy(two.workers[i]);
}
#endif

static int *filled(int count, int value) {
    int *values = bench_alloc((size_t)count, sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = value;
    return values;
}

/* The variants share the characters, and differ in what they ask of them. */
static void race_details(troop *full) {
    int *detail = filled(USUAL, FEW_JOINTS);
    int *intervals = filled(USUAL, SELDOM);
    troop few = *full;
    troop seldom = *full;
    troop world = *full;
    few.crowd.detail = detail;
    few.crowd.others = GAIT_DETAIL_SKIP;
    seldom.crowd.intervals = intervals;
    world.crowd.in_world = 1;
    bench_job jobs[] = {troop_job(troop_frame, full), troop_job(troop_frame, &few),
                        troop_job(troop_frame, &seldom), troop_job(troop_frame, &world)};
    bench_race(jobs, COUNT(jobs));
    bench_compare("fewJointsVsFull", "24 joints only", jobs[1].ns, "full detail", jobs[0].ns);
    bench_compare("seldomVsFull", "Posed every fourth frame", jobs[2].ns, "full detail",
                  jobs[0].ns);
    bench_compare("worldVsModel", "Matrices in the world", jobs[3].ns, "in the character's space",
                  jobs[0].ns);
    free(detail);
    free(intervals);
}

void bench_crowds(const bench_cast *cast) {
    troop usual = troop_make(cast, (troop_plan){USUAL, 1, false});
    troop many = troop_make(cast, (troop_plan){MANY, 1, false});
    bench_job jobs[] = {troop_job(troop_frame, &many), troop_job(troop_scalar_frame, &many),
                        troop_job(troop_frame, &usual), troop_job(troop_frame_3x4, &many)};
    bench_race(jobs, COUNT(jobs));
    bench_compare("frameOf10000VsScalar", "10,000 characters", jobs[0].ns, "scalar C", jobs[1].ns);
    bench_compare("frame3x4Of10000VsScalar", "The same, 3x4 matrices", jobs[3].ns, "scalar C",
                  jobs[1].ns);
    /* The large crowd drives the small one out of the cache, which would flatter it. */
    bench_job alone = jobs[2];
    bench_race(&alone, 1);
    bench_figure("costAt10000", "Each of them costs", jobs[0].ns / fmin(jobs[2].ns, alone.ns),
                 "times one of 1,000");
#ifdef _OPENMP
    race_threads(&usual, "twoThreadsVsOne", "1,000 characters on two threads");
    race_threads(&many, "twoThreadsVsOneAt10000", "10,000 on two threads");
#endif
    race_details(&usual);
    troop_free(&usual);
    troop_free(&many);
}
