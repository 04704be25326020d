/* Adjusts the legs of one pose: reaching for a target, stride warping and orientation warping. The
 * public functions keep no state. The graph's stride warp passes in a history, to be smooth. */
#include "adjust/warp.h"

#include <string.h>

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

/* A stride ratio this near to 1, or a yaw of this many radians, moves no foot visibly. */
static const double NO_VISIBLE_WARP = 1e-4;

/* Reads every limb, and sets the shift that makes its stride `ratio` times as long. */
static void shift_strides(gt_stance *stance, gt_vec along, double ratio) {
    const gait_legs *legs = stance->legs;
    for (int i = 0; i < legs->count; i++) {
        const gt_leg *leg = &legs->legs[i];
        gt_limb *limb = gt_stance_read(stance, i);
        /* The path of the ball of the foot is scaled, because the ball stands still while the
         * heel rises. It is scaled about the ball's position when the ankle is under the hip. */
        gt_vec middle = gt_vec_add(leg->home, leg->ahead);
        double ahead =
            gt_vec_dot(gt_vec_sub(gt_float4_vec(limb->points[leg->ball]), middle), along);
        limb->shift = gt_float4_from(gt_vec_scale(along, (ratio - 1) * ahead));
        gt_reach_limit(stance, i);
    }
}

/* The ball of a foot is in the air from this many character heights up. */
static const float RAISED_BALL_HEIGHT = 0.01F;

static bool trails_in_air(const gait_legs *legs, const gt_leg *leg, const gt_limb *limb,
                          gt_vec along) {
    return gt_float4_dot(limb->shift, gt_float4_from(along)) < 0 &&
           GT_Y(limb->points[leg->ball]) >
               leg->ball_height + RAISED_BALL_HEIGHT * (float)legs->skeleton->height;
}

void gt_warp_stride(const gait_legs *legs, double direction, double ratio,
                    gt_stride_history history, gait_pose *pose) {
    bool settled = fabs(ratio - 1) < NO_VISIBLE_WARP && history.hips->drop == 0;
    for (int i = 0; i < legs->count; i++)
        settled = settled && gt_knee_is_settled(&history.knees[i]);
    gt_stance stance;
    if (settled || !gt_stance_begin(&stance, legs, pose)) return;
    gt_vec along = gt_vec_rotate_yaw((gt_vec){0, 0, 1}, gt_sin_cos(direction));
    shift_strides(&stance, along, ratio);
    gt_reach_sink(&stance, history.hips, history.dt);
    gt_bending bending = {.dt = history.dt, .drop = history.hips->drop};
    for (int i = 0; i < legs->count; i++) {
        /* Only with a history can a knee change over to its swing smoothly. */
        bending.swings = history.dt < GT_LONGEST_REACH_STEP &&
                         trails_in_air(legs, &legs->legs[i], &stance.limbs[i], along);
        gt_reach_bend(&stance, i, &history.knees[i], &bending);
    }
    gt_stance_aim_at_reach(&stance, 0);
    gt_stance_solve(&stance, history.hips->drop);
}

gait_status gait_legs_warp_stride(const gait_legs *legs, double direction, double ratio,
                                  gait_pose *pose, gait_error *error) {
    GT_TRY(gt_legs_check_pose(legs, pose, error));
    if (!isfinite(direction))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the direction is not finite");
    if (!(ratio >= 0 && ratio <= GT_MAX_STRIDE_RATIO))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the ratio is %g; it must be from 0 to %d",
                       ratio, GT_MAX_STRIDE_RATIO);
    /* An empty history, with a step so long that the springs come to rest at once. */
    gt_hips hips = {0, 0};
    gt_knee knees[GAIT_MAX_LEGS];
    memset(knees, 0, (size_t)legs->count * sizeof *knees);
    gt_warp_stride(legs, direction, ratio, (gt_stride_history){&hips, knees, GT_LONGEST_REACH_STEP},
                   pose);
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
    if (fabs(yaw) < NO_VISIBLE_WARP) return GAIT_OK;
    yaw = gt_wrap_angle(yaw);
    gt_float4 rotation = gt_quat4_from(gt_quat_yaw(yaw));
    bool has_pelvis = legs->pelvis != GAIT_NONE;
    if (has_pelvis) rotate_about_origin(pose, legs->pelvis, rotation);
    for (int i = 0; i < legs->count; i++) {
        const gt_leg *leg = &legs->legs[i];
        if (!has_pelvis && leg->bone_count) rotate_about_origin(pose, leg->joints[0], rotation);
        int loose = leg->kind == GT_LEG_DETACHED ? leg->foot : leg->ik_target;
        if (loose != GAIT_NONE && !leg->is_tied &&
            !(has_pelvis && gt_joint_under(legs->skeleton, loose, legs->pelvis)))
            rotate_about_origin(pose, loose, rotation);
    }
    gt_float4 back = gt_quat4_from(gt_quat_yaw(-yaw / gt_imax(legs->spine_count, 1)));
    for (int i = 0; i < legs->spine_count; i++)
        gt_joint_move(pose, legs->spine[i], GT_FLOAT4_ZERO, back);
    return GAIT_OK;
}
