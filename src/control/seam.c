/* Finds corners at the seams of loops. See seam.h. */
#include "control/seam.h"

#include "adjust/frame.h"
#include "pose/clip.h"

static const double SEAM_SAMPLE_RATE = 30; /* Samples a second. */
/* A shorter loop is all corners, and a longer one is sampled more coarsely. */
enum { MIN_SEAM_SAMPLES = 8, MAX_SEAM_SAMPLES = 240 };
/* A frame and a half. Any wider, and the rounding would flatten the motion around it. */
static const double SEAM_ROUNDING_SECONDS = 0.05;

/* The squared second difference of a looping series of rotations. */
static float rotation_sharpness(const gt_float4 *rotations, int count, int at) {
    gt_float4 sum = gt_float4_scale(rotations[at], -2);
    for (int side = -1; side <= 1; side += 2) {
        gt_float4 other = rotations[(at + side + count) % count];
        float cosine = gt_float4_dot(other, rotations[at]) + GT_W(other) * GT_W(rotations[at]);
        sum = gt_float4_add_scaled(sum, other, copysignf(1, cosine));
    }
    return gt_float4_dot(sum, sum) + GT_W(sum) * GT_W(sum);
}

/* Sets whether a joint's rotation is at its sharpest at the seam. */
static gait_status find_seam_corner(const gait_clip *clip, int joint, int count, gait_pose *pose,
                                    bool *found, gait_error *error) {
    gt_float4 rotations[MAX_SEAM_SAMPLES];
    for (int i = 0; i < count; i++) {
        GT_TRY(
            gait_pose_sample(pose, clip, gt_lerp(clip->from, clip->to, (double)i / count), error));
        rotations[i] = gt_frame_get(pose, joint).rotation;
    }
    float seam = rotation_sharpness(rotations, count, 0);
    *found = true;
    for (int i = 1; i < count; i++)
        *found &= rotation_sharpness(rotations, count, i) < seam;
    return GAIT_OK;
}

gait_status gt_seam_rounding(const gait_legs *legs, const gait_clip *clip,
                             const gait_allocator *allocator, double *seconds, gait_error *error) {
    *seconds = 0;
    int count = (int)gt_min(round((clip->to - clip->from) * SEAM_SAMPLE_RATE), MAX_SEAM_SAMPLES);
    if (!legs || count < MIN_SEAM_SAMPLES) return GAIT_OK;
    gait_pose *pose;
    GT_TRY(gait_pose_create(legs->skeleton, allocator, &pose, error));
    gait_status status = GAIT_OK;
    bool found = false;
    for (int i = 0; i < legs->count && !found && status == GAIT_OK; i++)
        if (legs->legs[i].bone_count > 1)
            status = find_seam_corner(clip, legs->legs[i].joints[1], count, pose, &found, error);
    gait_pose_destroy(pose);
    if (found) *seconds = SEAM_ROUNDING_SECONDS;
    return status;
}
