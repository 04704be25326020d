/* Soft reach: how legs follow feet that were moved along level ground, so that they still look
 * natural from pose to pose. A leg that is too short first lifts its heel, and the hips sink a
 * little on a spring. Beyond that the foot gives way. A knee never straightens fully, and what is
 * added to its angle has a limited acceleration; the foot makes up the difference in height.
 *
 *     limb->shift = ...;
 *     gt_reach_limit(&stance, leg);                     // for each leg that moves
 *     gt_reach_sink(&stance, &hips, dt);
 *     gt_reach_bend(&stance, leg, &knee, &bending);     // for each leg
 *     gt_stance_aim_at_reach(&stance, 0);
 *     gt_stance_solve(&stance, hips.drop);
 *
 * A `dt` of GT_LONGEST_REACH_STEP forgets all earlier poses. */
#ifndef GT_ADJUST_REACH_H
#define GT_ADJUST_REACH_H

#include "adjust/stance.h"

#define GT_LONGEST_REACH_STEP 100.0F

/* In seconds. A shorter step shows no velocity. */
#define GT_SHORTEST_REACH_STEP 1e-6F

/* How far the hips have sunk, in the character's space. It starts as zeros. */
typedef struct gt_hips {
    float drop, velocity;
} gt_hips;

/* What is added to a leg's flexion, which is the sine of half its knee's angle. It starts as
 * zeros. */
typedef struct gt_knee {
    float offset, velocity;
    float exact; /* The offset that exact inverse kinematics asked for in the last pose. */
    float wanted_velocity; /* Of the offset that it was following. */
    /* The animated flexion and its velocity. The flexion is 0 if the last pose did not read it. */
    float animated, animated_velocity;
    /* The whole flexion that the last pose asked for, and its velocity. */
    float asked, asked_velocity;
    float lag, lag_velocity; /* How far `most_acceleration` has kept the knee from that. */
    int32_t known_poses;     /* How many poses in a row have set `asked`, up to 2. */
} gt_knee;

typedef struct gt_bending {
    float dt;
    float drop;          /* Of the hips. */
    float lift;          /* The height of a step that the foot is taking, or 0. */
    float lift_fraction; /* How much of that height it has now. */
    float spare_height;  /* How much of the foot's shift upwards a lagging knee may take back. */
    /* The most that the whole flexion may accelerate, per second squared, or 0 for no limit. */
    float most_acceleration;
    bool swings;    /* Whether the foot is leaving the ground or in the air. */
    bool is_pinned; /* Whether it must follow its shift along the ground even so. */
} gt_bending;

/* The fraction of a shift along the ground that a foot in the air should make. It falls to 0 as the
 * foot rises to its hip, as in a runner's heel kick. There a shift would carry the foot through
 * the hip, and flip the leg over. */
float gt_reach_swing_fraction(const gt_stance *stance, int index);

/* Shortens a limb's shift to what its leg can reach. Returns true if the foot had to give way. */
bool gt_reach_limit(gt_stance *stance, int index);

/* Advances the hips' spring. Every limb must have been read. */
void gt_reach_sink(gt_stance *stance, gt_hips *hips, float dt);

/* Sets a limb's reach, and adds its heel lift and its change of height to its shift and
 * rotation. */
void gt_reach_bend(gt_stance *stance, int index, gt_knee *knee, const gt_bending *bending);

/* The flexion of a leg whose ends are `span` apart, and which is `full` long when straight. */
static inline float gt_leg_flexion(float span, float full) {
    float fraction = span / full;
    return sqrtf(gt_fmax(1 - fraction * fraction, 0));
}

/* The mean height of the first hip over its ankle, in the clips. */
static inline float gt_hip_height(const gait_legs *legs) {
    return fabsf((float)legs->legs[0].home.y - legs->legs[0].points[0].floor);
}

static inline bool gt_knee_is_settled(const gt_knee *knee) {
    return knee->offset == 0 && knee->velocity == 0 && knee->exact == 0 && knee->lag == 0;
}

/* Whether values from a snapshot are safe to use. */
bool gt_hips_are_valid(const gt_hips *hips);
bool gt_knee_is_valid(const gt_knee *knee);

#endif
