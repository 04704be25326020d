/* Measures the foot slide of a playing character, as rig/slide.h defines it. */
#include <gait/slide.h>

#include "adjust/locks.h"
#include "motion/delta.h"
#include "rig/legs.h"
#include "rig/slide.h"

/* The time constant of the moving average, in seconds. */
static const double SLIDE_AVERAGE_SECONDS = 1;
/* A step may end this fraction early, so that two frames at 60 Hz always make one. */
static const double SLIDE_STEP_SLACK = 0.1;

typedef struct metered_point {
    gt_vec position;  /* In the world. */
    double clearance; /* Its height above where it rests on the ground, in character heights. */
} metered_point;

struct gait_slide_meter {
    gt_slide_average average;
    double seconds;         /* The time since `points` were sampled. */
    bool has_points;        /* False before the first pose. */
    metered_point points[]; /* GT_MAX_POINTS for each leg. */
};

/* The height of the ground under a point. Where the host finds none, it is the actor's. */
static double ground_height_under(const gait_legs *legs, const gait_footing *footing,
                                  gt_vec point) {
    double reach = legs->options.max_step * footing->scale;
    gt_vec from = {point.x, footing->actor.y + reach, point.z};
    gt_vec to = {point.x, footing->actor.y - reach, point.z};
    gt_vec hit = to;
    gt_vec normal = {0, 0, 0};
    const gait_ground *ground = footing->ground;
    bool found = ground && ground->find(ground->context, from, to, &hit, &normal);
    return found ? hit.y : footing->actor.y;
}

static metered_point sample_foot_point(const gait_legs *legs, const gait_footing *footing,
                                       const gait_pose *pose, const gt_foot_point *point) {
    gt_affine joint = gt_pose_model(pose, point->joint);
    gt_vec local = gt_vec_scale(gt_affine_point(&joint, point->position), footing->scale);
    gt_vec position = gt_delta_apply(footing->actor, local);
    double height = (position.y - ground_height_under(legs, footing, position)) / footing->scale;
    return (metered_point){position, (height - point->floor) / legs->skeleton->height};
}

/* Samples the feet, and returns how they slid since the last sample. */
static gt_step_slide sample_metered_feet(const gait_legs *legs, gait_slide_meter *meter,
                                         const gait_footing *footing, const gait_pose *pose) {
    double height = legs->skeleton->height * footing->scale;
    gt_step_slide slide = GT_NO_STEP_SLIDE;
    for (int leg = 0; leg < legs->count; leg++) {
        for (int i = 0; i < legs->legs[leg].point_count; i++) {
            metered_point *before = &meter->points[leg * GT_MAX_POINTS + i];
            metered_point now = sample_foot_point(legs, footing, pose, &legs->legs[leg].points[i]);
            gt_vec moved = gt_vec_horizontal(gt_vec_sub(now.position, before->position));
            if (meter->has_points)
                gt_step_slide_add(&slide, leg, gt_vec_length(moved) / height / meter->seconds,
                                  gt_max(before->clearance, now.clearance), GT_CONTACT_BAND);
            *before = now;
        }
    }
    return slide;
}

size_t gait_slide_meter_size(const gait_legs *legs) {
    size_t points = (size_t)gait_legs_count(legs) * GT_MAX_POINTS;
    return sizeof(gait_slide_meter) + points * sizeof(metered_point);
}

gait_status gait_slide_meter_update(const gait_legs *legs, gait_slide_meter *meter,
                                    const gait_footing *footing, const gait_pose *pose,
                                    gait_error *error) {
    GT_TRY(gt_legs_check_pose(legs, pose, error));
    if (!meter) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no slide meter");
    gait_footing given;
    GT_TRY(gt_footing_read(footing, &given, error));
    if (given.dt < 0) meter->has_points = false;
    if (meter->has_points) {
        meter->seconds += given.dt;
        if (meter->seconds * GT_SLIDE_STEPS_PER_SECOND < 1 - SLIDE_STEP_SLACK) return GAIT_OK;
    }
    gt_step_slide slide = sample_metered_feet(legs, meter, &given, pose);
    if (slide.node != GAIT_NONE)
        gt_slide_average_add(&meter->average, slide,
                             gt_exp(-meter->seconds / SLIDE_AVERAGE_SECONDS));
    meter->has_points = true;
    meter->seconds = 0;
    return GAIT_OK;
}

double gait_slide_meter_read(const gait_slide_meter *meter) {
    return meter ? gt_slide_average_value(&meter->average) : 0;
}
