/* What a steered frame costs in each style, beside a plain one: three synced clips, root motion and
 * matrices. Every character has a stick of its own, which moves to a random place every two
 * seconds, and its feet are locked. */
#include "bench.h"

#include "hero.h"

#include <math.h>
#include <stdlib.h>

enum { CHARACTERS = 1000, TICKS_OF_AN_ORDER = 120 };

typedef struct squad {
    const bench_cast *cast;
    gait_character *characters[CHARACTERS];
    gait_pose *pose;
    gait_matrix *matrices;
    double top_speed; /* It is 0 if the characters are not steered. */
    uint64_t seed;
    int frame;
} squad;

static void frame(void *context) {
    squad *s = context;
    s->frame++;
    for (int i = 0; i < CHARACTERS; i++) {
        if (s->top_speed > 0 && (s->frame + i) % TICKS_OF_AN_ORDER == 0) {
            double angle = 2 * M_PI * bench_random(&s->seed);
            double speed = s->top_speed * fmax(1.2 * bench_random(&s->seed) - 0.2, 0);
            gait_dvec3 stick = {speed * sin(angle), 0, speed * cos(angle)};
            gait_character_steer(s->characters[i], stick, NULL, NULL);
        }
        gait_character_tick(s->characters[i], BENCH_DT, NULL, NULL);
        gait_character_pose(s->characters[i], s->pose, NULL);
        gait_pose_matrices(s->pose, NULL, s->matrices + (ptrdiff_t)i * s->cast->joint_count,
                           sizeof *s->matrices, NULL);
    }
}

static void gather_plain(squad *s) {
    for (int i = 0; i < CHARACTERS; i++) {
        bench_ok(gait_character_of_clips(s->cast->clips, BENCH_CLIPS, NULL, GAIT_SYNC_FOOTFALLS,
                                         NULL, &s->characters[i], &bench_error));
        for (int clip = 0; clip < BENCH_CLIPS; clip++)
            bench_ok(gait_character_set_weight(s->characters[i], clip, 1, 0, &bench_error));
        bench_ok(gait_character_tick(s->characters[i], bench_random(&s->seed), NULL, &bench_error));
    }
}

static void gather_steered(squad *s, const gait_controller *controller, gait_style style) {
    s->top_speed = gait_controller_run_speed(controller);
    for (int i = 0; i < CHARACTERS; i++) {
        bench_ok(gait_character_create(gait_controller_graph(controller), NULL, &s->characters[i],
                                       &bench_error));
        bench_ok(gait_character_lock_feet(s->characters[i], true, &bench_error));
        bench_ok(gait_character_set_style(s->characters[i], style, &bench_error));
    }
    for (int tick = 0; tick < TICKS_OF_AN_ORDER; tick++)
        frame(s);
}

/* The demo character gets all its clips, and a user's the three. */
static gait_pack *compile_repertoire(const bench_cast *cast) {
    gait_pack *pack;
    bench_ok(gait_pack_create(cast->scene, NULL, NULL, &pack, &bench_error));
    for (int i = 0; i < (cast->is_hero ? HERO_CLIPS : BENCH_CLIPS); i++)
        bench_ok(gait_pack_add_clip(pack, cast->scene, cast->is_hero ? i : cast->animations[i],
                                    NULL, NULL, &bench_error));
    return pack;
}

static void race(const bench_cast *cast, const gait_controller *controller,
                 const gait_skeleton *skeleton) {
    enum { SQUADS = GAIT_STYLE_MATCHING + 1 };
    static const char *const keys[] = {NULL, "blendStyleVsFrame", "distanceStyleVsFrame",
                                       "matchingStyleVsFrame"};
    static const char *const labels[] = {NULL, "Steered and locked, in the blend style",
                                         "In the distance style", "In the matching style"};
    squad *squads = bench_alloc(SQUADS, sizeof *squads);
    gait_matrix *matrices = bench_alloc((size_t)CHARACTERS * cast->joint_count, sizeof *matrices);
    bench_job jobs[SQUADS];
    for (int i = 0; i < SQUADS; i++) {
        squads[i] = (squad){.cast = cast, .matrices = matrices, .seed = 1};
        bench_ok(gait_pose_create(i == 0 ? cast->skeleton : skeleton, NULL, &squads[i].pose,
                                  &bench_error));
        if (i == 0)
            gather_plain(&squads[i]);
        else
            gather_steered(&squads[i], controller, (gait_style)i);
        jobs[i] = (bench_job){.run = frame, &squads[i], CHARACTERS};
    }
    bench_race(jobs, SQUADS);
    bench_figure("controllerFrames", "Steered and locked, the blend style costs",
                 jobs[GAIT_STYLE_BLEND].ns / jobs[0].ns, "plain frames");
    for (int i = 0; i < SQUADS; i++) {
        if (i > 0) bench_compare(keys[i], labels[i], jobs[i].ns, "a plain frame", jobs[0].ns);
        for (int k = 0; k < CHARACTERS; k++)
            gait_character_destroy(squads[i].characters[k]);
        gait_pose_destroy(squads[i].pose);
    }
    free(matrices);
    free(squads);
}

void bench_steering(const bench_cast *cast) {
    gait_pack *pack = compile_repertoire(cast);
    gait_controller *controller;
    gait_status status = gait_controller_create(pack, NULL, NULL, &controller, &bench_error);
    if (status != GAIT_ERROR_NOT_FOUND || cast->is_hero) {
        bench_ok(status);
        race(cast, controller, gait_pack_skeleton(pack));
    }
    gait_controller_destroy(controller);
    gait_pack_destroy(pack);
}
