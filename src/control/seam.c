/* Finds corners, gaps and halts at the seams of loops. See seam.h. */
#include "control/seam.h"

#include "adjust/frame.h"
#include "pose/clip.h"

static const double SEAM_SAMPLE_RATE = 30; /* Samples a second. */
/* A shorter loop is all corners, and a longer one is sampled more coarsely. */
enum { MIN_SEAM_SAMPLES = 8, MAX_SEAM_SAMPLES = 240 };
/* A frame and a half. Any wider, and the rounding would flatten the motion around it. */
static const double SEAM_ROUNDING_SECONDS = 0.05;

/* A seam is open if a joint of a leg ends this far from its first rotation. It is bridged over this
 * fraction of the loop on each side, and at most these seconds. */
static const double OPEN_SEAM_ANGLE = 3 * GT_DEGREE;
static const double BRIDGING_FRACTION = 0.12;
static const double LONGEST_BRIDGING = 0.12;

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

static gait_status measure_seam_angle(const gait_clip *clip, int joint, gait_pose *pose,
                                      double *widest, gait_error *error) {
    GT_TRY(gait_pose_sample(pose, clip, clip->from, error));
    gt_quat first = gt_quat_from(gt_pose_get(pose, joint).rotation);
    GT_TRY(gait_pose_sample(pose, clip, clip->to, error));
    *widest =
        gt_max(*widest, gt_quat_angle(first, gt_quat_from(gt_pose_get(pose, joint).rotation)));
    return GAIT_OK;
}

gait_status gt_seam_bridging(const gait_legs *legs, const gait_clip *clip,
                             const gait_allocator *allocator, double *seconds, gait_error *error) {
    gait_pose *pose;
    GT_TRY(gait_pose_create(clip->skeleton, allocator, &pose, error));
    gait_status status = GAIT_OK;
    double widest = 0;
    for (int i = 0; i < gait_legs_count(legs); i++)
        for (int bone = 0; bone < legs->legs[i].bone_count && status == GAIT_OK; bone++)
            status = measure_seam_angle(clip, legs->legs[i].joints[bone], pose, &widest, error);
    gait_pose_destroy(pose);
    *seconds = widest > OPEN_SEAM_ANGLE
                   ? gt_min(BRIDGING_FRACTION * (clip->to - clip->from), LONGEST_BRIDGING)
                   : 0;
    return status;
}

/* A halt lasts at most these seconds, at under the first fraction of the loop's mean speed, and the
 * root then moves at over the second. It is measured in steps of the last. */
static const double LONGEST_SEAM_HALT = 0.09;
static const double HALTED_FRACTION = 0.15;
static const double RESUMED_FRACTION = 0.6;
static const double HALT_STEP = 1.0 / 240;

static gt_vec root_velocity(const gait_motion *motion, double from, double to) {
    gt_vec moved = gt_delta_offset(gait_motion_delta(motion, gt_min(from, to), gt_max(from, to)));
    return gt_vec_scale(gt_vec_horizontal(moved), 1 / fabs(to - from));
}

/* The seconds for which the root stands at one end of a loop. `inwards` is 1 or -1. */
static double halt_at_end(const gait_motion *motion, double end, double inwards, double mean) {
    double step = inwards * HALT_STEP;
    for (int i = 0; i * HALT_STEP <= LONGEST_SEAM_HALT; i++) {
        double time = end + i * step;
        if (gt_vec_length(root_velocity(motion, time, time + step)) < HALTED_FRACTION * mean)
            continue;
        double speed = gt_vec_length(root_velocity(motion, time + step, time + 5 * step));
        return speed > RESUMED_FRACTION * mean ? i * HALT_STEP : 0;
    }
    return 0;
}

gt_seam_halt gt_seam_find_halt(const gait_clip *clip, double from, double to) {
    const gait_motion *motion = gt_clip_motion(clip);
    if (!motion || to - from < 3 * LONGEST_SEAM_HALT) return (gt_seam_halt){0};
    gt_vec mean = root_velocity(motion, from, to);
    gt_seam_halt halt = {.leading = halt_at_end(motion, from, 1, gt_vec_length(mean)),
                         .trailing = halt_at_end(motion, to, -1, gt_vec_length(mean))};
    halt.velocity = root_velocity(motion, from + halt.leading, to - halt.trailing);
    return halt;
}

double gt_seam_halted_seconds(const gt_seam_halt *halt, double length, double time) {
    double laps = floor(time / length);
    double within = time - laps * length;
    return laps * (halt->leading + halt->trailing) + gt_min(within, halt->leading) +
           gt_max(within - (length - halt->trailing), 0);
}
