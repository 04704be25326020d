/* Measures how sharply a clip bends its knees. See knees.h. */
#include "control/knees.h"

#include "adjust/reach.h"

/* Samples a second. Keys are joined by straight lines, so a finer step would see only their
 * corners. */
static const double KNEE_SAMPLE_RATE = 30;

static void read_flexions(const gait_legs *legs, gait_pose *pose, float *flexions) {
    gt_stance stance;
    if (!gt_stance_begin(&stance, legs, pose)) return;
    for (int i = 0; i < legs->count; i++) {
        const gt_limb *limb = gt_stance_read(&stance, i);
        if (limb->length > 0) flexions[i] = gt_leg_flexion(limb->span, limb->length);
    }
}

gait_status gt_knees_measure(const gait_legs *legs, const gait_part *part,
                             const gait_allocator *allocator, double *acceleration,
                             gait_error *error) {
    *acceleration = 0;
    if (!legs) return GAIT_OK;
    gait_pose *pose;
    GT_TRY(gait_pose_create(legs->skeleton, allocator, &pose, error));
    gait_status status = GAIT_OK;
    float recent[3][GAIT_MAX_LEGS] = {{0}};
    float sharpest = 0;
    for (int i = 0; i <= (part->to - part->from) * KNEE_SAMPLE_RATE && status == GAIT_OK; i++) {
        status = gait_pose_sample(pose, part->clip, part->from + i / KNEE_SAMPLE_RATE, error);
        read_flexions(legs, pose, recent[i % 3]);
        for (int leg = 0; i >= 2 && leg < legs->count; leg++)
            sharpest = gt_fmax(sharpest, fabsf(recent[i % 3][leg] - 2 * recent[(i - 1) % 3][leg] +
                                               recent[(i - 2) % 3][leg]));
    }
    gait_pose_destroy(pose);
    *acceleration = sharpest * KNEE_SAMPLE_RATE * KNEE_SAMPLE_RATE;
    return status;
}
