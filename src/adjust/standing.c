/* See standing.h. */
#include "adjust/standing.h"

#include "adjust/stance.h"

/* A standing leg spans this fraction of its length: its knee is bent by about 16 degrees. */
static const float STANDING_SPAN = 0.99F;

/* Returns a fraction of the rotation that levels a foot. */
static gt_float4 levelling_rotation(const gt_leg *leg, const gt_limb *limb, float weight) {
    gt_vec sole = gt_float4_vec(gt_float4_sub(limb->points[leg->ball], limb->points[0]));
    gt_vec level = gt_vec_scale(gt_vec_unit(gt_vec_horizontal(sole)), gt_vec_length(leg->ahead));
    if (gt_vec_length(level) == 0) return GT_QUAT4_IDENTITY;
    level.y = leg->points[leg->ball].level;
    gt_quat whole = gt_quat_between(gt_vec_unit(sole), gt_vec_unit(level));
    return gt_quat4_from(gt_quat_slerp(GT_QUAT_IDENTITY, whole, weight));
}

static void relax_toe(int toe, float weight, gait_pose *pose) {
    gait_transform local = gt_pose_get(pose, toe);
    gt_quat rest = gt_quat_from(pose->skeleton->joints[toe].rest.rotation);
    local.rotation = gt_quat_floats(gt_quat_slerp(gt_quat_from(local.rotation), rest, weight));
    (void)gait_pose_set_joint(pose, toe, &local, NULL);
}

void gt_make_stand(const gait_legs *legs, bool upright, float weight, gait_pose *pose) {
    gt_stance stance;
    if (!gt_stance_begin(&stance, legs, pose)) return;
    float rise = INFINITY;
    for (int i = 0; i < legs->count; i++) {
        const gt_leg *leg = &legs->legs[i];
        if (leg->bone_count < 2) return;
        if (leg->toe != GAIT_NONE) relax_toe(leg->toe, weight, pose);
        gt_limb *limb = gt_stance_read(&stance, i);
        gt_float4 ankle = upright ? limb->hip : limb->points[0];
        GT_Y(ankle) = leg->ball_height - leg->points[leg->ball].level;
        limb->shift = gt_float4_scale(gt_float4_sub(ankle, limb->points[0]), weight);
        limb->rotation = levelling_rotation(leg, limb, weight);
        float hip = GT_Y(ankle) + STANDING_SPAN * limb->length * limb->scale;
        rise =
            gt_fmin(rise, upright && leg->bone_count == 2 ? weight * (hip - GT_Y(limb->hip)) : 0);
    }
    gt_stance_aim(&stance, rise);
    gt_stance_solve(&stance, 0);
}

void gt_lift_feet_to_floor(const gait_legs *legs, gait_pose *pose) {
    gt_stance stance;
    if (!gt_stance_begin(&stance, legs, pose)) return;
    for (int i = 0; i < legs->count; i++) {
        const gt_leg *leg = &legs->legs[i];
        gt_limb *limb = gt_stance_read(&stance, i);
        for (int point = 0; point < leg->point_count; point++)
            GT_Y(limb->shift) =
                gt_fmax(GT_Y(limb->shift), leg->points[point].floor - GT_Y(limb->points[point]));
    }
    gt_stance_aim(&stance, 0);
    gt_stance_solve(&stance, 0);
}
