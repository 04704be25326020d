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
         * heel rises. */
        double ahead =
            gt_vec_dot(gt_vec_sub(gt_float4_vec(limb->points[leg->ball]), leg->middle), along);
        ahead *= gt_reach_swing_fraction(stance, i);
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

/* A waist twists this far with ease. Two legs make up to the second angle more in their hips. */
static const double EASY_WAIST_TWIST = 60 * GT_DEGREE;
static const double MOST_HIP_TWIST = 30 * GT_DEGREE;

static void rotate_joint_about(gait_pose *pose, int joint, gt_float4 center, gt_float4 rotation) {
    gt_float4 arm = gt_float4_sub(gt_joint_axes(pose, joint).origin, center);
    gt_joint_move(pose, joint, gt_float4_sub(gt_quat4_apply(rotation, arm), arm), rotation);
}

/* The joint that goes with a leg but does not hang from it, or GAIT_NONE. */
static int loose_joint(const gt_leg *leg) {
    if (leg->is_tied) return GAIT_NONE;
    return leg->kind == GT_LEG_DETACHED ? leg->foot : leg->ik_target;
}

/* The part of a yaw that the legs make in their hip joints. */
static double hip_twist(const gait_legs *legs, double yaw) {
    if (legs->count != 2 || legs->spine_count == 0 || legs->legs[0].bone_count == 0 ||
        legs->legs[1].bone_count == 0)
        return 0;
    return copysign(gt_clamp(fabs(yaw) - EASY_WAIST_TWIST, 0, MOST_HIP_TWIST), yaw);
}

/* Rotates the pelvis and the legs about a vertical axis. */
static void rotate_lower_body(const gait_legs *legs, gt_float4 center, double yaw,
                              gait_pose *pose) {
    gt_float4 rotation = gt_quat4_from(gt_quat_yaw(yaw));
    bool has_pelvis = legs->pelvis != GAIT_NONE;
    if (has_pelvis) rotate_joint_about(pose, legs->pelvis, center, rotation);
    for (const gt_leg *leg = legs->legs; leg < legs->legs + legs->count; leg++) {
        if (!has_pelvis && leg->bone_count)
            rotate_joint_about(pose, leg->joints[0], center, rotation);
        int loose = loose_joint(leg);
        if (loose != GAIT_NONE &&
            !(has_pelvis && gt_joint_under(legs->skeleton, loose, legs->pelvis)))
            rotate_joint_about(pose, loose, center, rotation);
    }
}

static gt_float4 hip_position(const gt_leg *leg, const gait_pose *pose) {
    return gt_joint_axes(pose, leg->joints[0]).origin;
}

/* Turns the pelvis back by a yaw, above two legs that keep their directions. */
static void twist_hips(const gait_legs *legs, double yaw, gait_pose *pose) {
    gt_float4 sum =
        gt_float4_add(hip_position(&legs->legs[0], pose), hip_position(&legs->legs[1], pose));
    rotate_lower_body(legs, gt_float4_scale(sum, 0.5F), -yaw, pose);
    gt_float4 rotation = gt_quat4_from(gt_quat_yaw(yaw));
    for (const gt_leg *leg = legs->legs; leg < legs->legs + legs->count; leg++) {
        gt_joint_move(pose, leg->joints[0], GT_FLOAT4_ZERO, rotation);
        if (loose_joint(leg) != GAIT_NONE)
            rotate_joint_about(pose, loose_joint(leg), hip_position(leg, pose), rotation);
    }
}

gait_status gait_legs_warp_orientation(const gait_legs *legs, double yaw, gait_pose *pose,
                                       gait_error *error) {
    GT_TRY(gt_legs_check_pose(legs, pose, error));
    if (!isfinite(yaw)) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the yaw is not finite");
    if (fabs(yaw) < NO_VISIBLE_WARP) return GAIT_OK;
    yaw = gt_wrap_angle(yaw);
    rotate_lower_body(legs, GT_FLOAT4_ZERO, yaw, pose);
    double in_hips = hip_twist(legs, yaw);
    if (in_hips != 0) twist_hips(legs, in_hips, pose);
    gt_float4 back = gt_quat4_from(gt_quat_yaw((in_hips - yaw) / gt_imax(legs->spine_count, 1)));
    for (int i = 0; i < legs->spine_count; i++)
        gt_joint_move(pose, legs->spine[i], GT_FLOAT4_ZERO, back);
    return GAIT_OK;
}
