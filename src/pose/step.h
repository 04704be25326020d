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

/* Returns gt_step_delta as a twist, for a short step. A mirrored clip cannot use its course, which
 * is its source's. */
static inline gt_twist gt_step_twist(const gt_step *step, double from, double to) {
    const gait_clip *clip = step->clip;
    if (!clip || !clip->course.sums || clip->mirror || gt_step_has_modes(step) ||
        !(gt_min(from, to) >= step->timeline.from && gt_max(from, to) < step->timeline.to))
        return gt_twist_of(gt_step_delta(step, from, to));
    return gt_twist_add(gt_course_at(&clip->course, to), gt_course_at(&clip->course, from), -1);
}

static inline bool gt_step_moves_root(const gt_step *step, bool pin_root) {
    return !step->clip->additive &&
           (pin_root || step->zero_root_rotation || gt_step_has_modes(step));
}

/* Applies the step's root modes to `groups`, which hold its clip sampled at `time`. */
void gt_apply_root_modes(const gt_kernels *kernels, const gt_step *step, double time, bool pin_root,
                         const gt_chunk *chunk, gt_group *groups);

#endif
