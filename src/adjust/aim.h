/* What reaching and looking share: checks of their arguments, and joints in model space. */
#ifndef GT_ADJUST_AIM_H
#define GT_ADJUST_AIM_H

#include "adjust/frame.h"
#include "core/checks.h"

static inline gait_status gt_aim_check(gt_vec target, double weight, gait_error *error) {
    if (!gt_vec_is_moderate(target)) return GT_BAD_ARGUMENT(error, "the target is not finite");
    return gt_check_within(weight, 0, 1, "the weight", error);
}

/* Rises from 0 at x = 0 to 1 at x = 1, and is level at both ends. */
static inline double gt_aim_smoothstep(double x) {
    x = gt_clamp(x, 0, 1);
    return x * x * (3 - 2 * x);
}

/* Returns the part of `v` that is perpendicular to a unit axis. */
static inline gt_vec gt_aim_across(gt_vec v, gt_vec axis) {
    return gt_vec_sub(v, gt_vec_scale(axis, gt_vec_dot(v, axis)));
}

/* Returns a joint's model transform in the rest pose. */
static inline gt_affine gt_aim_rest(const gait_skeleton *skeleton, int joint) {
    gait_pose rest = gt_pose_view(skeleton, (void *)skeleton->rest);
    return gt_pose_model(&rest, joint);
}

/* Returns the transform that carries whatever is fixed to a joint from the rest pose to this pose.
 * It is the identity for GAIT_NONE, and for a joint that is scaled to nothing at rest. */
static inline gt_affine gt_aim_from_rest(const gait_pose *pose, int joint) {
    gt_affine rest = gt_aim_rest(pose->skeleton, joint);
    gt_affine inverse;
    if (!gt_affine_invert(&rest, &inverse)) return GT_AFFINE_IDENTITY;
    gt_affine model = gt_pose_model(pose, joint);
    return gt_affine_mul(&model, &inverse);
}

/* Rotates a joint about its origin, by a rotation in model space. */
static inline void gt_aim_rotate(gait_pose *pose, int joint, gt_quat rotation) {
    gait_quat q = gt_quat_floats(rotation);
    gt_joint_move(pose, joint, GT_FLOAT4_ZERO, GT_FLOAT4(q.x, q.y, q.z, q.w));
}

#endif
