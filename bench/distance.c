/* What distance matching costs, beside a plain player of the same clip; and how its look-up grows.
 */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum { CHARACTERS = 1000, LOOK_UPS = 4096, FEW_KEYS = 64, MANY_KEYS = FEW_KEYS * FEW_KEYS };

typedef struct team {
    const bench_cast *cast;
    const gait_curve *curve; /* NULL: it plays by time */
    gait_graph *graph;
    gait_character *characters[CHARACTERS];
    double distances[CHARACTERS];
    double step, length; /* The distances of one tick and of the whole clip. */
    gait_pose *pose;
    gait_matrix *matrices;
} team;

/* Each character has its own offset in the clip, and restarts at the end as for a new action. */
static void frame(void *context) {
    team *t = context;
    for (int i = 0; i < CHARACTERS; i++) {
        gait_character *character = t->characters[i];
        if (t->curve) {
            t->distances[i] += t->step;
            if (t->distances[i] > t->length) {
                t->distances[i] -= t->length;
                gait_character_seek_marker(character, 0, 0, NULL);
            }
            gait_character_set_distance(character, 0, -t->distances[i], NULL);
        }
        gait_character_tick(character, BENCH_DT, NULL, NULL);
        gait_character_pose(character, t->pose, NULL);
        gait_pose_matrices(t->pose, NULL, t->matrices + (ptrdiff_t)i * t->cast->joint_count,
                           sizeof *t->matrices, NULL);
    }
}

static void gather(team *t) {
    const gait_clip *clip = t->cast->clips[0];
    double seconds = gait_clip_to(clip) - gait_clip_from(clip);
    gait_distance_options options;
    gait_distance_options_init(&options, sizeof options);
    options.approach = GAIT_APPROACH_BOTH;
    bench_ok(gait_graph_create(NULL, NULL, &t->graph, &bench_error));
    bench_ok(t->curve
                 ? gait_graph_add_distance(t->graph, clip, t->curve, &options, NULL, &bench_error)
                 : gait_graph_add_player(t->graph, clip, NULL, NULL, &bench_error));
    bench_ok(gait_graph_finish(t->graph, 0, &bench_error));
    t->length = -gait_curve_distance(t->curve, INFINITY);
    t->step = t->length * BENCH_DT / seconds;
    uint64_t seed = 1;
    for (int i = 0; i < CHARACTERS; i++) {
        double fraction = bench_random(&seed);
        t->distances[i] = fraction * t->length;
        bench_ok(gait_character_create(t->graph, NULL, &t->characters[i], &bench_error));
        if (!t->curve)
            bench_ok(gait_character_tick(t->characters[i], fraction * seconds, NULL, &bench_error));
    }
}

static void race_players(const bench_cast *cast) {
    team *teams = bench_alloc(2, sizeof *teams);
    gait_matrix *matrices = bench_alloc((size_t)CHARACTERS * cast->joint_count, sizeof *matrices);
    gait_curve *curve;
    gait_pose *pose;
    bench_job jobs[2];
    bench_ok(
        gait_curve_of_clip(cast->clips[0], NULL, GAIT_BASIS_POSITION, NULL, &curve, &bench_error));
    bench_ok(gait_pose_create(cast->skeleton, NULL, &pose, &bench_error));
    for (int i = 0; i < 2; i++) {
        teams[i] = (team){
            .cast = cast, .curve = i == 0 ? curve : NULL, .pose = pose, .matrices = matrices};
        gather(&teams[i]);
        jobs[i] = (bench_job){.run = frame, &teams[i], CHARACTERS};
    }
    bench_race(jobs, 2);
    double reached = gait_curve_distance(curve, gait_character_time(teams->characters[0], 0));
    bench_require(fabs(reached + teams->distances[0]) <= teams->step,
                  "the clip is not at its distance");
    bench_compare("distanceVsPlayer", "Played by distance", jobs[0].ns, "by time", jobs[1].ns);
    for (int i = 0; i < 2; i++) {
        for (int k = 0; k < CHARACTERS; k++)
            gait_character_destroy(teams[i].characters[k]);
        gait_graph_destroy(teams[i].graph);
    }
    gait_pose_destroy(pose);
    gait_curve_destroy(curve);
    free(matrices);
    free(teams);
}

typedef struct look_ups {
    gait_curve *curve;
    double distances[LOOK_UPS], sum;
} look_ups;

static void look_up(void *context) {
    look_ups *asked = context;
    for (int i = 0; i < LOOK_UPS; i++)
        asked->sum += gait_curve_time(asked->curve, asked->distances[i]);
}

/* A logarithmic look-up takes at most twice as long in the square of as many keys. */
static void race_look_ups(void) {
    look_ups *asked = bench_alloc(2, sizeof *asked);
    double *times = bench_alloc(MANY_KEYS, sizeof *times);
    double *distances = bench_alloc(MANY_KEYS, sizeof *distances);
    bench_job jobs[2];
    uint64_t seed = 1;
    for (int i = 0; i < 2; i++) {
        int count = i == 0 ? MANY_KEYS : FEW_KEYS;
        for (int key = 0; key < count; key++) {
            times[key] = key / (count - 1.0);
            distances[key] = (1 - times[key]) * (1 - times[key]);
        }
        bench_ok(gait_curve_create(times, distances, count, GAIT_BASIS_POSITION, false, NULL,
                                   &asked[i].curve, &bench_error));
        for (int k = 0; k < LOOK_UPS; k++)
            asked[i].distances[k] = bench_random(&seed);
        jobs[i] = (bench_job){.run = look_up, &asked[i], LOOK_UPS};
    }
    bench_race(jobs, 2);
    bench_compare("lookUpManyVsFew", "A look-up in 4,096 keys", jobs[0].ns, "in 64", jobs[1].ns);
    gait_curve_destroy(asked[0].curve);
    gait_curve_destroy(asked[1].curve);
    free(distances);
    free(times);
    free(asked);
}

void bench_distance(const bench_cast *cast) {
    race_players(cast);
    race_look_ups();
}
