/* A host with its own poses and its own state machine. It gives gait the travel of two clips and
 * their weights, and gets back an actor's place: no skeleton, clip or graph of gait's is used. The
 * host is Z-up, X-forward and left-handed, in centimetres. */
#include "common.h"

enum { WALK, RUN, CLIPS };

static const double DT = 1.0 / 30;
static const double FADE = 0.5; /* seconds */

typedef struct host_clip {
    double seconds, stride, knee_lift; /* the host's poses are one number here */
    gait_motion *motion;
    double time, weight;
} host_clip;

static void make_motion(host_clip *clip) {
    double times[] = {0, clip->seconds};
    gait_delta keys[] = {{0, 0, 0, 0}, {0, 0, clip->stride, 0}};
    must(gait_motion_create(times, keys, 2, NULL, &clip->motion, &error));
}

/* Moves a clip's time and weight on, and says so to the mix. */
static void advance(host_clip *clip, double weight, gait_mix *mix) {
    gait_step step;
    gait_step_init(&step, sizeof step);
    step.motion = clip->motion;
    step.time_before = clip->time;
    clip->time += DT;
    step.time = clip->time;
    step.weight_before = clip->weight;
    step.weight = weight;
    clip->weight = weight;
    must(gait_mix_add(mix, &step, &error));
}

static double host_pose(const host_clip *clips) {
    double knee = 0;
    for (int i = 0; i < CLIPS; i++)
        knee += clips[i].weight * clips[i].knee_lift * fmod(clips[i].time / clips[i].seconds, 1);
    return knee;
}

int main(void) {
    host_clip clips[CLIPS] = {{.seconds = 1, .stride = 1.4, .knee_lift = 20, .weight = 1},
                              {.seconds = 0.7, .stride = 2.8, .knee_lift = 45}};
    make_motion(&clips[WALK]);
    make_motion(&clips[RUN]);

    gait_mover_options options;
    gait_mover_options_init(&options, sizeof options);
    gait_dvec3 up = {0, 0, 1};
    gait_dvec3 forward = {1, 0, 0};
    must(gait_space_make(up, forward, true, 100, &options.space, &error));
    gait_mover *actor;
    gait_mix *mix;
    must(gait_mover_create(&options, NULL, &actor, &error));
    must(gait_mix_create(CLIPS, NULL, &mix, &error));

    for (int tick = 1; tick <= 90; tick++) {
        double running = fmin(fmax((tick * DT - 1) / FADE, 0), 1);
        gait_mix_clear(mix);
        advance(&clips[WALK], 1 - running, mix);
        advance(&clips[RUN], running, mix);
        must(gait_mover_feed(actor, gait_mix_root(mix), DT, &error));
        must(gait_mover_move(actor, DT, NULL, &error));
        if (tick % 15 == 0)
            printf("%.1f s: x = %5.1f cm, knee at %4.1f cm\n", tick * DT,
                   gait_mover_place(actor).position.x, host_pose(clips));
    }
    /* A second at 1.4 m/s, half a second on the way to 4, and a second and a half at that. */
    expect(fabs(gait_mover_place(actor).position.x - (140 + 135 + 600)) < 0.01, "it went astray");

    gait_mix_destroy(mix);
    gait_mover_destroy(actor);
    gait_motion_destroy(clips[WALK].motion);
    gait_motion_destroy(clips[RUN].motion);
    return 0;
}
