/* Evaluates one step of a mix: its time, its root twist, and its root modes. The common case, a
 * tick that stays within one lap, is inline. */
#ifndef GT_POSE_STEP_H
#define GT_POSE_STEP_H

#include "pose/mix.h"
#include "pose/sample.h"

static inline const gait_motion *gt_step_motion(const gt_step *step) {
    return step->clip ? gt_clip_motion(step->clip) : step->motion;
}

/* Returns the step's clip time at the end of the tick. */
static inline double gt_step_time(const gt_step *step) {
    if (step->time >= step->timeline.from && step->time < step->timeline.to) return step->time;
    return gt_timeline_fold(&step->timeline, step->time).time;
}

/* Returns the course that gives a step's root motion, or NULL. */
static inline const gt_course *gt_step_course(const gt_step *step) {
    if (!step->clip || (gt_step_has_modes(step) && !gt_step_follows_path(step))) return NULL;
    const gt_course *course =
        gt_step_has_modes(step) ? &step->clip->path_course : &step->clip->course;
    return course->sums ? course : NULL;
}

/* Implements gt_step_twist for a step that has no course, or leaves its lap. */
void gt_step_unusual_twist(const gt_step *step, double from, double to, gt_twist *twist);

static inline bool gt_step_stays_in_lap(const gt_step *step, double from, double to) {
    return gt_min(from, to) >= step->timeline.from && gt_max(from, to) < step->timeline.to;
}

/* Returns gt_step_delta as a twist, for a short step. */
static inline gt_twist gt_step_twist(const gt_step *step, double from, double to) {
    const gt_course *course = gt_step_course(step);
    gt_twist twist = GT_TWIST_ZERO;
    if (course && gt_step_stays_in_lap(step, from, to))
        gt_course_add(course, from, to, 1, &twist);
    else
        gt_step_unusual_twist(step, from, to, &twist);
    return twist;
}

static inline bool gt_step_moves_root(const gt_step *step, bool pin_root) {
    return !step->clip->additive &&
           (pin_root || step->zero_root_rotation || gt_step_has_modes(step));
}

/* Whether the step's keys can go straight into a sum. */
static inline bool gt_step_is_plain_clip(const gt_step *step, bool pin_root) {
    return step->clip && !step->clip->mirror && !gt_step_moves_root(step, pin_root);
}

/* Applies the step's root modes to `groups`, which hold its clip sampled at `time`. */
void gt_apply_root_modes(const gt_kernels *kernels, const gt_step *step, double time, bool pin_root,
                         const gt_chunk *chunk, gt_group *groups);

#endif
