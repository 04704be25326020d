/* The legs of one pose, read so that they can be bent. Whoever adjusts feet reads the limbs that it
 * cares about, says where their feet should go, and solves:
 *
 *     gt_stance_begin(&stance, legs, pose);
 *     gt_stance_read(&stance, leg)->shift = ...;
 *     gt_stance_solve(&stance, 0, gt_stance_drop(&stance, 0));
 *
 * Legs are bent in the pelvis's space, so any scale at or above it is exact. Below it, scales may
 * mirror but are taken to keep shapes. Nothing here takes an angle: square roots are cheaper. */
#ifndef GT_ADJUST_STANCE_H
#define GT_ADJUST_STANCE_H

#include "adjust/legs.h"

typedef struct gt_limb {
    /* In the character's space. The first point is the leg's end. */
    gt_vec points[GT_MAX_POINTS];
    gt_vec side;
    gt_vec shift; /* to set: how far the leg's end should move; zero at first */
    gt_quat turn; /* to set: how the foot should turn about it; none at first */
    double grip;  /* to set: how much the pelvis yields to it, from 0 to 1; 1 at first */

    /* In the pelvis's space: for each joint that bends and then the end, its parent and its place.
     */
    gt_trs parents[GT_MAX_BONES + 1];
    gt_vec places[GT_MAX_BONES + 1];
    double bones[GT_MAX_BONES];
    double length; /* of all its bones */
    double span;   /* from hip to end, as animated */
} gt_limb;

typedef struct gt_stance {
    const gait_legs *legs;
    gait_pose *pose;
    gt_affine pelvis, to_pelvis;
    uint32_t read; /* a bit for each limb */
    gt_limb limbs[GAIT_MAX_LEGS];
} gt_stance;

/* False if the pelvis is scaled to nothing, and so has no legs to bend. */
bool gt_stance_begin(gt_stance *stance, const gait_legs *legs, gait_pose *pose);

gt_limb *gt_stance_read(gt_stance *stance, int leg);

/* How far a pelvis that has risen by `rise` must sink for the limbs to reach, within max_drop. */
double gt_stance_drop(const gt_stance *stance, double rise);

/* Raises the pelvis by `rise`, sinks it by `drop`, and bends every limb to where it should go. */
void gt_stance_solve(gt_stance *stance, double rise, double drop);

/* Moves and turns a joint about its origin, by amounts in the character's space. */
void gt_joint_move(gait_pose *pose, int joint, gt_vec shift, gt_quat turn);

/* Bends a limb's joints so that its end is at `target`, or no further than `reach` from the hip,
 * and turns its foot; all in the pelvis's space. Returns where the end is. */
gt_vec gt_limb_bend(const gt_leg *leg, const gt_limb *limb, gt_vec target, double reach,
                    gt_quat turn, gait_pose *pose);

/* How high a point of the foot is, but for its height in a flat foot. The lowest bears weight. */
static inline double gt_limb_clearance(const gt_leg *leg, const gt_vec *points, int point) {
    return points[point].y - leg->points[point].level;
}

/* The point that a foot stands on, if it stood on `held` before. */
int gt_leg_pivot(const gait_legs *legs, const gt_leg *leg, const gt_vec *points, int held);

/* Where a point of a limb's foot is once the foot has turned. */
static inline gt_vec gt_limb_turned(const gt_limb *limb, int point) {
    gt_vec arm = gt_vec_sub(limb->points[point], limb->points[0]);
    return gt_vec_add(limb->points[0], gt_quat_apply(limb->turn, arm));
}

static inline gt_vec gt_vec_at_most(gt_vec v, double length) {
    double squared = gt_vec_dot(v, v);
    return squared > length * length ? gt_vec_scale(v, length / sqrt(squared)) : v;
}

static inline gt_vec gt_vec_times(gt_vec a, gt_vec b) {
    return (gt_vec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline gt_vec gt_quat_axis(gt_quat q) {
    return (gt_vec){q.x, q.y, q.z};
}

static inline gt_quat gt_quat_of(gt_vec axis, double w) {
    return (gt_quat){axis.x, axis.y, axis.z, w};
}

/* A rotation's axis as it is seen on the other side of a scale, which may mirror. */
static inline gt_vec gt_mirrored(gt_vec axis, gt_vec scale) {
    if (scale.x > 0 && scale.y > 0 && scale.z > 0) return axis;
    return (gt_vec){scale.y * scale.z < 0 ? -axis.x : axis.x,
                    scale.x * scale.z < 0 ? -axis.y : axis.y,
                    scale.x * scale.y < 0 ? -axis.z : axis.z};
}

#endif
