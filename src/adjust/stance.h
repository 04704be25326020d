/* The legs of one pose, read so that they can be bent. Whoever adjusts feet reads the limbs that it
 * cares about, says where their feet should go, and solves:
 *
 *     gt_stance_begin(&stance, legs, pose);
 *     gt_stance_read(&stance, leg)->shift = ...;
 *     gt_stance_solve(&stance, gt_stance_aim(&stance, 0));
 *
 * Legs are bent in the pelvis's space, so any scale at or above it is exact. Below it, scales may
 * mirror but are taken to keep shapes. Nothing here takes an angle: square roots are cheaper. */
#ifndef GT_ADJUST_STANCE_H
#define GT_ADJUST_STANCE_H

#include "adjust/frame.h"
#include "adjust/legs.h"

#define GT_FURTHEST 1e12 /* that a foot may be sent: squares of it must not overflow a float */

/* A released foot keeps its velocity, up to this many times its correction over the time in which
 * that fades: a jump in the pose just before must not fling it. */
#define GT_OVERSHOOT 3

typedef struct gt_limb {
    /* In the character's space. The first point is the leg's end. */
    gt_quad points[GT_MAX_POINTS];
    gt_quad side;
    gt_quad shift; /* to set: how far the leg's end should move; zero at first */
    gt_quad turn;  /* to set: how the foot should turn about it; not at all at first */

    /* In the pelvis's space: the parent and the place of each joint that bends, then of the end. */
    gt_frame parents[GT_MAX_BONES + 1];
    gt_quad places[GT_MAX_BONES + 1];
    gt_quad way;    /* from the hip to where the end should be */
    gt_quad bent;   /* to where it is once the knees are bent */
    gt_quad turned; /* and how that has turned the last bone */
    float reach;    /* the furthest that the leg should stretch */
    float bones[GT_MAX_BONES];
    float length; /* of all its bones */
    float span;   /* from hip to end, as animated */

    float grip; /* to set: how much the pelvis yields to it, from 0 to 1; 1 at first */
} gt_limb;

typedef struct gt_stance {
    gt_mount pelvis;
    gt_limb limbs[GAIT_MAX_LEGS];
    const gait_legs *legs;
    gait_pose *pose;
    uint32_t read; /* a bit for each limb */
    float rise;    /* of the pelvis */
} gt_stance;

/* False if the pelvis is scaled to nothing, and so has no legs to bend. */
bool gt_stance_begin(gt_stance *stance, const gait_legs *legs, gait_pose *pose);

gt_limb *gt_stance_read(gt_stance *stance, int index);

/* Takes the limbs' shifts, for a pelvis that is to rise by `rise`. Returns how far it must sink
 * from there for them to reach, within max_drop. */
float gt_stance_aim(gt_stance *stance, float rise);

/* Moves the pelvis, and bends every limb to where it was aimed. */
void gt_stance_solve(gt_stance *stance, float drop);

/* Bends a limb's knees so that it is as long as its way, or its reach. Sets `bent` and `turned`. */
void gt_limb_bend(const gt_leg *leg, gt_limb *limb, gait_pose *pose);

/* Then points it along its way, which becomes the way that it got, and gives its foot a turn of the
 * pelvis's space. */
void gt_limb_point(const gt_leg *leg, gt_limb *limb, gt_quad turn, gait_pose *pose);

/* Where a point of a limb's foot is once the foot has turned. */
static inline gt_quad gt_limb_turned(const gt_limb *limb, int point) {
    gt_quad arm = gt_quad_sub(limb->points[point], limb->points[0]);
    return gt_quad_add(limb->points[0], gt_turn_apply(limb->turn, arm));
}

#endif
