/* A step's time and delta, inlined for the usual tick: one that stays within its lap. */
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

/* gt_step_delta over the whole tick. Keys are mostly even, so a guess finds them. */
static inline gait_delta gt_step_tick_delta(const gt_step *step) {
    const gait_motion *motion = gt_step_motion(step);
    double a = step->time_before, b = step->time;
    if (gt_step_has_modes(step) || !(a >= step->timeline.from && a < b && b < step->timeline.to))
        return gt_step_delta(step, a, b);
    if (!motion) return GT_DELTA_ZERO;
    const double *times = motion->times;
    double first = (a - times[0]) * motion->keys_per_second;
    double last = (b - times[0]) * motion->keys_per_second;
    if (!(first >= 0 && last < motion->count - 1)) return gt_step_delta(step, a, b);
    ptrdiff_t i = (ptrdiff_t)first, j = (ptrdiff_t)last;
    double into_i = (a - times[i]) / (times[i + 1] - times[i]);
    double into_j = (b - times[j]) / (times[j + 1] - times[j]);
    if (!(gt_min(into_i, into_j) >= 0 && gt_max(into_i, into_j) < 1))
        return gt_step_delta(step, a, b);
    gait_delta from = gt_delta_lerp(motion->keys[i], motion->keys[i + 1], into_i);
    gait_delta to = gt_delta_lerp(motion->keys[j], motion->keys[j + 1], into_j);
    gt_vec offset = gt_vec_sub(gt_delta_offset(to), gt_delta_offset(from));
    if (from.yaw != 0) offset = gt_vec_turn(offset, gt_sin_cos(-from.yaw));
    return gt_delta_make(offset, to.yaw - from.yaw);
}

#endif
