/* A stance is the legs of one pose, read into a form in which inverse kinematics can bend them.
 * The caller reads the limbs that it cares about, says where their feet should go, and solves:
 *
 *     gt_stance_begin(&stance, legs, pose);
 *     gt_stance_read(&stance, leg)->shift = ...;
 *     gt_stance_solve(&stance, gt_stance_aim(&stance, 0));
 *
 * Legs are bent in the pelvis's space, so any scale at or above the pelvis is exact. Below it,
 * scales may mirror but are taken to be uniform. Nothing here computes an angle, because square
 * roots are cheaper. */
#ifndef GT_ADJUST_STANCE_H
#define GT_ADJUST_STANCE_H

#include "adjust/frame.h"
#include "rig/legs.h"

/* The farthest that a foot may be sent. Its square must not overflow a float. */
#define GT_MAX_FOOT_DISTANCE 1e12

/* A released foot keeps its velocity, up to this many times its correction divided by the
 * release time. The limit keeps a jump in the pose just before from flinging the foot. */
#define GT_MAX_RELEASE_OVERSHOOT 3

typedef struct gt_limb {
    /* In the character's space. The first point is the leg's end. */
    gt_float4 points[GT_MAX_POINTS];
    gt_float4 side;
    gt_float4 hip;
    /* For the caller to set: how far the leg's end should move. It starts as zero. */
    gt_float4 shift;
    /* For the caller to set: how the foot should rotate about that end. It starts as the
     * identity. */
    gt_float4 rotation;

    /* In the pelvis's space: the parent transform and the position of each joint that bends, and
     * then of the leg's end. */
    gt_frame parents[GT_MAX_BONES + 1];
    gt_float4 positions[GT_MAX_BONES + 1];
    gt_float4 target;        /* The vector from the hip to where the end should be. */
    gt_float4 bent;          /* The vector from the hip to the end, once the knees are bent. */
    gt_float4 bend_rotation; /* The rotation that bending the knees has given the last bone. */
    float reach;             /* The farthest that the leg should stretch. */
    float bones[GT_MAX_BONES];
    float length; /* The sum of its bones' lengths. */
    float span;   /* The distance from the hip to the end, as animated. */

    /* For the caller to set: how much the pelvis sinks to help this leg reach, from 0 to 1. It
     * starts as 1. */
    float grip;

    /* For the caller to set: how far the leg's IK target is drawn onto its sole, from 0 to 1. It
     * starts as 0, with which the target keeps its animated offset from the sole. */
    float target_pull;

    float scale; /* From the pelvis's space to the character's, along the leg. */
    /* For reach.c to set; both start as 0. The length that the leg lacks in the character's space,
     * and the tangent of half the angle by which the toes bend up. */
    float lack, heel_lift;
} gt_limb;

typedef struct gt_stance {
    gt_joint_space pelvis;
    gt_limb limbs[GAIT_MAX_LEGS];
    const gait_legs *legs;
    gait_pose *pose;
    uint32_t read; /* The limbs that have been read, a bit for each. */
    float rise;    /* How far the pelvis rises. */
    /* For the caller to set: the fraction of the way from its animated span to straight that a leg
     * follows its foot exactly, under reach.h. It starts as 1, where only the softness counts. */
    float straightening;
} gt_stance;

/* Returns false if the pelvis is scaled to nothing, and so has no legs to bend. */
bool gt_stance_begin(gt_stance *stance, const gait_legs *legs, gait_pose *pose);

gt_limb *gt_stance_read(gt_stance *stance, int index);

/* Sets each limb's target from its shift, for a pelvis that is to rise by `rise`. Returns how
 * far the pelvis must sink from there for the limbs to reach, up to max_drop. */
float gt_stance_aim(gt_stance *stance, float rise);

/* Sets each limb's target likewise, and keeps the reach that the caller has set. */
void gt_stance_aim_at_reach(gt_stance *stance, float rise);

/* Moves the pelvis, and bends every limb to where it was aimed. */
void gt_stance_solve(gt_stance *stance, float drop);

/* The position of one of a foot's points after the limb's rotation. */
static inline gt_float4 gt_limb_rotated_point(const gt_limb *limb, int point) {
    gt_float4 arm = gt_float4_sub(limb->points[point], limb->points[0]);
    return gt_float4_add(limb->points[0], gt_quat4_apply(limb->rotation, arm));
}

#endif
