/* The harness of gait-bench. A file of cases is one function, declared below and listed in list.c:
 *
 *     void bench_walking(const bench_cast *cast) {
 *         bench_job jobs[] = {{ours, &state, CHARACTERS}, {theirs, &state, CHARACTERS}};
 *         bench_race(jobs, 2);
 *         bench_require(same_results(&state), "walking differs from its baseline");
 *         bench_compare("walkVsScalar", "Walking", jobs[0].ns, "scalar C", jobs[1].ns);
 *     }
 *
 * Keep each file under 4 s. Any failure ends the program with a message. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <gait/gait.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Seconds in a tick. */
#define BENCH_DT (1.0 / 60)

enum { BENCH_CLIPS = 3 };

/* A character and three of its clips. */
typedef struct bench_cast {
    gait_scene *scene;
    gait_pack *pack; /* Holds only the three clips. */
    const gait_skeleton *skeleton;
    const gait_clip *clips[BENCH_CLIPS];
    int animations[BENCH_CLIPS]; /* their sources in the scene */
    int in_place[BENCH_CLIPS];   /* The in-place animations that gait_extract made from them. */
    int joint_count;
    /* It is the demo character (hero.h) with fingers, 67 joints in all, and not a user's file. Its
     * clips are the walk, the run and the arc. */
    bool is_hero;
} bench_cast;

/* Of a file's first three clips that travel, then others; of the demo character if `path` is NULL.
 * That one's fingers are still, unless `busy`. */
bench_cast bench_cast_make(const char *path, bool busy);

void bench_cast_free(bench_cast *cast);

/* Compiles one of the three again, with keys of its own, as a new clip of the pack. */
const gait_clip *bench_cast_compile(const bench_cast *cast, int clip, bool additive);

typedef struct bench_job {
    void (*run)(void *context);
    void *context;
    double units; /* characters, or queries, in one run */
    bool by_wall; /* it has threads of its own, so the thread's CPU time would mislead */
    double ns;    /* The result: nanoseconds per unit in the fastest round. */
} bench_job;

/* Times the jobs in turn, round after round, for about a tenth of a second each. How often each one
 * runs varies, so compare their results before or after, from equal states. */
void bench_race(bench_job *jobs, int count);

/* Reports a time beside its baseline's. `key` names baseline_ns / ns in the JSON. No text that is
 * reported may need escaping. */
void bench_compare(const char *key, const char *label, double ns, const char *baseline,
                   double baseline_ns);

/* Reports a figure that has no baseline, such as a size. */
void bench_figure(const char *key, const char *label, double value, const char *unit);

/* Pass it to calls that bench_ok checks. */
extern gait_error bench_error;

void bench_ok(gait_status status);

void bench_require(bool holds, const char *otherwise);

/* `count` zeroed items on a cache line, for free(). */
void *bench_alloc(size_t count, size_t size);

/* The next of a seeded series of numbers from 0 to 1. */
double bench_random(uint64_t *seed);

/* The files of cases. */
void bench_sampling(const bench_cast *cast);
void bench_frames(const bench_cast *cast);
void bench_crowds(const bench_cast *cast);
void bench_graphs(const bench_cast *cast);
void bench_search(const bench_cast *cast);
void bench_database(const bench_cast *cast);
void bench_matching(const bench_cast *cast);
void bench_locking(const bench_cast *cast);
void bench_feet(const bench_cast *cast);
void bench_retargeting(const bench_cast *cast);
void bench_distance(const bench_cast *cast);
void bench_steering(const bench_cast *cast);

typedef struct bench_topic {
    const char *name;
    void (*run)(const bench_cast *cast);
} bench_topic;

/* Ends with a NULL name. */
extern const bench_topic BENCH_TOPICS[];

#endif
