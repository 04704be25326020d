/* The leg adjustments that keep no state: reaching for a target, stride warping and orientation
 * warping. */
#include "adjust/stance.h"

gait_status gait_legs_reach(const gait_legs *legs, int leg, gait_dvec3 target, gait_pose *pose,
                            gait_error *error) {
    GT_TRY(gt_legs_check_pose(legs, pose, error));
    GT_TRY(gt_legs_check_index(legs, leg, error));
    if (!(gt_vec_length(target) < GT_MAX_FOOT_DISTANCE))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the target is not finite");
    gt_stance stance;
    if (!gt_stance_begin(&stance, legs, pose)) return GAIT_OK;
    gt_limb *limb = gt_stance_read(&stance, leg);
    limb->shift = gt_float4_sub(gt_float4_from(target), limb->points[0]);
    gt_stance_aim(&stance, 0);
    gt_stance_solve(&stance, 0);
    return GAIT_OK;
}

gait_status gait_legs_warp_stride(const gait_legs *legs, double direction, double ratio,
                                  gait_pose *pose, gait_error *error) {
    GT_TRY(gt_legs_check_pose(legs, pose, error));
    if (!isfinite(direction))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the direction is not finite");
    if (!(ratio >= 0 && ratio <= GT_MAX_STRIDE_RATIO))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the ratio is %g; it must be from 0 to %d",
                       ratio, GT_MAX_STRIDE_RATIO);
    gt_stance stance;
    if (ratio == 1 || !gt_stance_begin(&stance, legs, pose)) return GAIT_OK;
    gt_vec along = gt_vec_rotate_yaw((gt_vec){0, 0, 1}, gt_sin_cos(direction));
    for (int i = 0; i < legs->count; i++) {
        const gt_leg *leg = &legs->legs[i];
        gt_limb *limb = gt_stance_read(&stance, i);
        /* The path of the ball of the foot is scaled, because the ball stands still while the
         * heel rises. It is scaled about the ball's position when the ankle is under the hip. */
        gt_vec middle = gt_vec_add(leg->home, leg->ahead);
        double ahead =
            gt_vec_dot(gt_vec_sub(gt_float4_vec(limb->points[leg->ball]), middle), along);
        limb->shift = gt_float4_from(gt_vec_scale(along, (ratio - 1) * ahead));
    }
    gt_stance_solve(&stance, gt_stance_aim(&stance, 0));
    return GAIT_OK;
}

/* Rotates a joint about the character's origin. */
static void rotate_about_origin(gait_pose *pose, int joint, gt_float4 rotation) {
    gt_float4 position = gt_joint_axes(pose, joint).origin;
    gt_joint_move(pose, joint, gt_float4_sub(gt_quat4_apply(rotation, position), position),
                  rotation);
}

gait_status gait_legs_warp_orientation(const gait_legs *legs, double yaw, gait_pose *pose,
                                       gait_error *error) {
    GT_TRY(gt_legs_check_pose(legs, pose, error));
    if (!isfinite(yaw)) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the yaw is not finite");
    if (yaw == 0) return GAIT_OK;
    yaw = gt_wrap_angle(yaw);
    gt_float4 rotation = gt_quat4_from(gt_quat_yaw(yaw));
    bool has_pelvis = legs->pelvis != GAIT_NONE;
    if (has_pelvis) rotate_about_origin(pose, legs->pelvis, rotation);
    for (int i = 0; i < legs->count; i++) {
        const gt_leg *leg = &legs->legs[i];
        if (!has_pelvis && leg->bone_count) rotate_about_origin(pose, leg->joints[0], rotation);
        if (leg->kind == GT_LEG_DETACHED &&
            !(has_pelvis && gt_joint_under(legs->skeleton, leg->foot, legs->pelvis)))
            rotate_about_origin(pose, leg->foot, rotation);
    }
    gt_float4 back = gt_quat4_from(gt_quat_yaw(-yaw / gt_imax(legs->spine_count, 1)));
    for (int i = 0; i < legs->spine_count; i++)
        gt_joint_move(pose, legs->spine[i], GT_FLOAT4_ZERO, back);
    return GAIT_OK;
}
