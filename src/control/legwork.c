/* See legwork.h. */
#include "control/legwork.h"

#include "adjust/reach.h"

#include <gait/lock.h>

/* Samples a second. Keys are joined by straight lines, so a finer step would see only their
 * corners. */
static const double LEGWORK_SAMPLE_RATE = 30;
/* A planted foot may be this many character heights above the floor, and still be on it. */
static const double FLOOR_SLACK = 0.012;

/* Sets each leg's flexion, and lowers `lowest` to the height of its foot above the floor. */
static void read_legs(const gait_legs *legs, gait_pose *pose, float *flexions, float *lowest) {
    gt_stance stance;
    if (!gt_stance_begin(&stance, legs, pose)) return;
    for (int i = 0; i < legs->count; i++) {
        const gt_leg *leg = &legs->legs[i];
        const gt_limb *limb = gt_stance_read(&stance, i);
        if (limb->length > 0) flexions[i] = gt_leg_flexion(limb->span, limb->length);
        for (int point = 0; point < leg->point_count; point++)
            if (!leg->points[point].is_guess)
                *lowest = gt_fmin(*lowest, GT_Y(limb->points[point]) - leg->points[point].floor);
    }
}

gait_status gt_legwork_measure(const gait_legs *legs, const gait_part *part,
                               const gait_allocator *allocator, gt_legwork *legwork,
                               gait_error *error) {
    *legwork = (gt_legwork){0};
    if (!legs) return GAIT_OK;
    gait_pose *pose;
    GT_TRY(gait_pose_create(legs->skeleton, allocator, &pose, error));
    gait_status status = GAIT_OK;
    float recent[3][GAIT_MAX_LEGS] = {{0}};
    float sharpest = 0;
    double levels = 0;
    int planted = 0;
    for (int i = 0; i <= (part->to - part->from) * LEGWORK_SAMPLE_RATE && status == GAIT_OK; i++) {
        double time = part->from + i / LEGWORK_SAMPLE_RATE;
        float lowest = INFINITY;
        status = gait_pose_sample(pose, part->clip, time, error);
        read_legs(legs, pose, recent[i % 3], &lowest);
        if (isfinite(lowest) && gait_legs_planted_at(legs, part->clip, time)) {
            levels += lowest;
            planted++;
        }
        for (int leg = 0; i >= 2 && leg < legs->count; leg++)
            sharpest = gt_fmax(sharpest, fabsf(recent[i % 3][leg] - 2 * recent[(i - 1) % 3][leg] +
                                               recent[(i - 2) % 3][leg]));
    }
    gait_pose_destroy(pose);
    legwork->knee_acceleration = sharpest * LEGWORK_SAMPLE_RATE * LEGWORK_SAMPLE_RATE;
    if ((part->role == GAIT_ROLE_IDLE || part->role == GAIT_ROLE_CYCLE) && planted > 0)
        legwork->ground = gt_max(levels / planted - FLOOR_SLACK * legs->skeleton->height, 0);
    return status;
}
