/* What the two distance matching examples share: three ways to play, and a measure of foot slide
 * that sees only where joints are. */
#ifndef EXAMPLES_DISTANCE_SLIDE_H
#define EXAMPLES_DISTANCE_SLIDE_H

#include "common.h"

#define DT (1.0 / 60)

/* In character heights: a joint this near its lowest in the clips is on the ground. */
#define DOWN 0.015

/* Distance matching with locks may leave this fraction of the slide of playing by time. */
#define GOAL 0.1

typedef enum playback { BY_TIME, BY_DISTANCE, LOCKED, PLAYBACKS } playback;

enum { MOST_JOINTS = 512 };

/* Capsules go at these multiples of a clip's speed, with each of them for its braking. */
static const double SCALES[] = {0.5, 1, 2};
enum { SCALE_COUNT = sizeof SCALES / sizeof *SCALES };

typedef struct gauge {
    gait_legs *legs;
    gait_pose *pose, *other;
    int count;
    double height;
    double lowest[MOST_JOINTS];
    gait_matrix now[MOST_JOINTS], before[MOST_JOINTS];
    bool has_before;
    double slid, seconds; /* while a foot was down */
} gauge;

static inline void gauge_open(gauge *g, const gait_clip *const *clips, int count) {
    const gait_skeleton *skeleton = gait_clip_skeleton(clips[0]);
    g->count = gait_skeleton_joint_count(skeleton);
    g->height = gait_skeleton_height(skeleton);
    expect(g->count <= MOST_JOINTS, "the skeleton has too many joints");
    must(gait_legs_create(skeleton, clips, count, NULL, NULL, &g->legs, &error));
    must(gait_pose_create(skeleton, NULL, &g->pose, &error));
    must(gait_pose_create(skeleton, NULL, &g->other, &error));
    for (int joint = 0; joint < g->count; joint++)
        g->lowest[joint] = INFINITY;
    double from = gait_clip_from(clips[0]);
    for (int frame = 0; from + frame * DT <= gait_clip_to(clips[0]); frame++) {
        must(gait_pose_sample(g->pose, clips[0], from + frame * DT, &error));
        must(gait_pose_matrices(g->pose, NULL, g->now, sizeof *g->now, &error));
        for (int joint = 0; joint < g->count; joint++)
            g->lowest[joint] = fmin(g->lowest[joint], g->now[joint].m[13]);
    }
}

static inline void gauge_close(gauge *g) {
    gait_pose_destroy(g->pose);
    gait_pose_destroy(g->other);
    gait_legs_destroy(g->legs);
}

/* Poses a character, and adds the movement of the stillest joint of a foot that is on the ground.
 */
static inline void gauge_watch(gauge *g, gait_character *character) {
    gait_matrix world = gait_mover_matrix(gait_character_mover(character));
    must(gait_character_pose(character, g->pose, &error));
    must(gait_pose_matrices(g->pose, &world, g->now, sizeof *g->now, &error));
    double least = INFINITY;
    for (int joint = 0; joint < g->count; joint++) {
        const float *a = g->before[joint].m + 12;
        const float *b = g->now[joint].m + 12;
        if (g->has_before && gait_legs_find(g->legs, joint) != GAIT_NONE &&
            fmaxf(a[1], b[1]) < g->lowest[joint] + DOWN * g->height)
            least = fmin(least, hypotf(b[0] - a[0], b[2] - a[2]));
        g->before[joint] = g->now[joint];
    }
    g->has_before = true;
    if (least < INFINITY) {
        g->slid += least;
        g->seconds += DT;
    }
}

/* The squared distances of the feet's joints in the last pose from a clip's, summed. */
static inline double feet_apart(gauge *g, const gait_clip *clip, double time) {
    static gait_matrix ours[MOST_JOINTS], theirs[MOST_JOINTS];
    must(gait_pose_sample(g->other, clip, time, &error));
    must(gait_pose_matrices(g->pose, NULL, ours, sizeof *ours, &error));
    must(gait_pose_matrices(g->other, NULL, theirs, sizeof *theirs, &error));
    double sum = 0;
    for (int joint = 0; joint < g->count; joint++)
        for (int i = 12; i < 15 && gait_legs_find(g->legs, joint) != GAIT_NONE; i++)
            sum += pow(ours[joint].m[i] - theirs[joint].m[i], 2);
    return sum;
}

/* The mean speed of slide since the last reading, in character heights a second. */
static inline double gauge_read(gauge *g) {
    expect(g->seconds > 0, "no foot was on the ground");
    double slide = g->slid / g->seconds / g->height;
    g->slid = 0;
    g->seconds = 0;
    g->has_before = false;
    return slide;
}

static inline void place_actor(gait_character *character, gait_dvec3 position, double yaw) {
    gait_place place = {position, {0, sin(yaw / 2), 0, cos(yaw / 2)}};
    must(gait_mover_set_place(gait_character_mover(character), place, &error));
}

/* The slide of locked runs, as a fraction of the slide when playing by time. */
typedef struct slide_ratios {
    double mean, worst;
} slide_ratios;

/* Prints a row for each speed and braking, and their mean. */
static inline slide_ratios print_slides(double (*play)(playback how, double speed,
                                                       double braking)) {
    double mean[PLAYBACKS] = {0};
    double worst = 0;
    printf("speed braking  by time  by distance  and locked\n");
    for (int i = 0; i < SCALE_COUNT * SCALE_COUNT; i++) {
        double speed = SCALES[i / SCALE_COUNT];
        double braking = SCALES[i % SCALE_COUNT];
        double slide[PLAYBACKS];
        for (int how = 0; how < PLAYBACKS; how++) {
            slide[how] = play((playback)how, speed, braking);
            mean[how] += slide[how] / (SCALE_COUNT * SCALE_COUNT);
        }
        worst = fmax(worst, slide[LOCKED] / slide[BY_TIME]);
        printf("%4.1fx %6.1fx %8.4f %12.4f %11.4f\n", speed, braking, slide[0], slide[1], slide[2]);
    }
    printf("mean %17.4f %12.4f %11.4f  heights a second: %.3f and %.3f of by time\n", mean[0],
           mean[1], mean[2], mean[1] / mean[0], mean[2] / mean[0]);
    printf("the worst locked run has %.3f of by time\n", worst);
    return (slide_ratios){mean[LOCKED] / mean[BY_TIME], worst};
}

#endif
