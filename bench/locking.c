/* What locking the feet costs, beside the rest of a frame: three synced clips, root motion and
 * matrices. The actor goes slower than its clips and aside, so every lock has work to do. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum { CHARACTERS = 1000, TOP = 0, GROUP = 1, FIRST_PLAYER = 2 };

typedef enum feature { PLAIN, LOCKED, HELD, GROUNDED, WARPED, FEATURES } feature;

typedef struct team {
    const bench_cast *cast;
    gait_graph *graph;
    gait_character *characters[CHARACTERS];
    gait_pose *pose;
    gait_matrix *matrices;
    const gait_ground *ground;
    int node; /* The node that is measured. */
} team;

/* Ridges along +Z, with slopes of one in ten. */
static bool find_ground(void *context, gait_dvec3 from, gait_dvec3 to, gait_dvec3 *point,
                        gait_dvec3 *normal) {
    (void)context;
    double reach = from.y - to.y;
    double across = from.x - reach * floor(from.x / reach + 0.5);
    *point = (gait_dvec3){from.x, 0.1 * fabs(across), from.z};
    *normal = (gait_dvec3){-copysign(0.1, across), 1, 0};
    return true;
}

static void build_graph(team *t, feature shows, const gait_legs *legs) {
    gait_play_options play;
    gait_play_options_init(&play, sizeof play);
    play.sync = GROUP;
    bench_ok(gait_graph_create(NULL, NULL, &t->graph, &bench_error));
    bench_ok(gait_graph_add_blend(t->graph, true, NULL, &bench_error));
    bench_ok(gait_graph_add_sync(t->graph, GAIT_SYNC_FOOTFALLS, NULL, &bench_error));
    for (int i = 0; i < BENCH_CLIPS; i++) {
        bench_ok(gait_graph_add_player(t->graph, t->cast->clips[i], &play, NULL, &bench_error));
        bench_ok(gait_graph_attach(t->graph, TOP, FIRST_PLAYER + i, NULL, &bench_error));
    }
    if (shows == WARPED)
        bench_ok(gait_graph_add_leg_warp(t->graph, legs, NULL, &t->node, &bench_error));
    else if (shows != PLAIN)
        bench_ok(gait_graph_add_foot_lock(t->graph, legs, &t->node, &bench_error));
    bench_ok(gait_graph_finish(t->graph, TOP, &bench_error));
}

static void gather(team *t) {
    uint64_t seed = 1;
    for (int i = 0; i < CHARACTERS; i++) {
        bench_ok(gait_character_create(t->graph, NULL, &t->characters[i], &bench_error));
        gait_mover *mover = gait_character_mover(t->characters[i]);
        bench_ok(gait_mover_set_mode(mover, GAIT_MODE_IGNORE, &bench_error));
        bench_ok(
            gait_character_tick(t->characters[i], 0.1 + bench_random(&seed), NULL, &bench_error));
        gait_dvec3 own = gait_mover_real_velocity(mover);
        double speed = sqrt(own.x * own.x + own.z * own.z);
        bench_ok(gait_mover_set_velocity(mover, (gait_dvec3){0.1 * speed, 0, 0.85 * speed},
                                         &bench_error));
        bench_ok(gait_mover_set_place(mover, (gait_place){.rotation.w = 1}, &bench_error));
    }
}

static void frame(void *context) {
    team *t = context;
    for (int i = 0; i < CHARACTERS; i++) {
        gait_character_tick(t->characters[i], BENCH_DT, NULL, NULL);
        gait_character_pose_on(t->characters[i], t->ground, t->pose, NULL);
        gait_pose_matrices(t->pose, NULL, t->matrices + (ptrdiff_t)i * t->cast->joint_count,
                           sizeof *t->matrices, NULL);
    }
}

/* The hardest case: no foot is ever let go. */
static void hold_all(team *t, const gait_legs *legs) {
    for (int i = 0; i < CHARACTERS; i++)
        bench_ok(gait_locks_hold(legs, gait_character_locks(t->characters[i], t->node),
                                 GAIT_ALL_LEGS, GAIT_HOLD_LOCKED, INFINITY, &bench_error));
}

static void race(team *teams, const gait_legs *legs) {
    static const char *const keys[] = {NULL, "lockingVsFrame", "holdingVsFrame", "groundVsFrame",
                                       "legWarpVsFrame"};
    static const char *const labels[] = {NULL, "Locking the feet", "Holding all of them, always",
                                         "Locking on uneven ground", "Warping the legs"};
    bench_job jobs[FEATURES];
    for (feature i = PLAIN; i < FEATURES; i++) {
        build_graph(&teams[i], i, legs);
        gather(&teams[i]);
        jobs[i] = (bench_job){.run = frame, &teams[i], CHARACTERS};
    }
    hold_all(&teams[HELD], legs);
    bench_race(jobs, FEATURES);
    gait_locks *locks = gait_character_locks(teams[HELD].characters[0], teams[HELD].node);
    bench_require(gait_locks_locked(locks) == (1U << gait_legs_count(legs)) - 1,
                  "a foot is not locked");
    for (feature i = LOCKED; i < FEATURES; i++)
        bench_compare(keys[i], labels[i], jobs[i].ns - jobs[PLAIN].ns, "the rest of the frame",
                      jobs[PLAIN].ns);
}

void bench_locking(const bench_cast *cast) {
    gait_legs *legs;
    gait_status status =
        gait_legs_create(cast->skeleton, cast->clips, BENCH_CLIPS, NULL, NULL, &legs, &bench_error);
    if (status == GAIT_ERROR_NOT_FOUND && !cast->is_hero) return;
    bench_ok(status);
    team *teams = bench_alloc(FEATURES, sizeof *teams);
    gait_matrix *matrices = bench_alloc((size_t)CHARACTERS * cast->joint_count, sizeof *matrices);
    gait_pose *pose;
    bench_ok(gait_pose_create(cast->skeleton, NULL, &pose, &bench_error));
    for (feature i = PLAIN; i < FEATURES; i++)
        teams[i] = (team){.cast = cast, .pose = pose, .matrices = matrices};
    teams[GROUNDED].ground = &(gait_ground){find_ground, NULL};
    race(teams, legs);
    for (feature i = PLAIN; i < FEATURES; i++) {
        for (int k = 0; k < CHARACTERS; k++)
            gait_character_destroy(teams[i].characters[k]);
        gait_graph_destroy(teams[i].graph);
    }
    gait_legs_destroy(legs);
    gait_pose_destroy(pose);
    free(matrices);
    free(teams);
}
