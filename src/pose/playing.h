/* A step's time and twist, inlined for the usual tick: one that stays within its lap. */
#ifndef GT_POSE_PLAYING_H
#define GT_POSE_PLAYING_H

#include "pose/mix.h"

static inline const gait_motion *gt_step_motion(const gt_step *step) {
    return step->clip ? gt_clip_motion(step->clip) : step->motion;
}

/* Where the step is in its clip at the tick's end. */
static inline double gt_step_time(const gt_step *step) {
    if (step->time >= step->timeline.from && step->time < step->timeline.to) return step->time;
    return gt_timeline_fold(&step->timeline, step->time).time;
}

/* gt_step_delta as a twist, for a short step. A mirrored clip's course is its source's. */
static inline gt_twist gt_step_twist(const gt_step *step, double from, double to) {
    const gait_clip *clip = step->clip;
    if (!clip || !clip->course.sums || clip->mirror || gt_step_has_modes(step) ||
        !(gt_min(from, to) >= step->timeline.from && gt_max(from, to) < step->timeline.to))
        return gt_twist_of(gt_step_delta(step, from, to));
    return gt_twist_add(gt_course_at(&clip->course, to), gt_course_at(&clip->course, from), -1);
}

#endif
