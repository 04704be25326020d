#include "motion/timeline.h"

gt_moment gt_timeline_fold(const gt_timeline *timeline, double playhead) {
    double from = timeline->from, to = timeline->to, length = to - from;
    if (playhead >= from && playhead < to) return (gt_moment){playhead, 0};
    if (timeline->wrap == GAIT_WRAP_ONCE || !(length > 0))
        return (gt_moment){gt_clamp(playhead, from, to), 0};
    double lap = floor((playhead - from) / length);
    double along = gt_clamp(playhead - from - lap * length, 0, length);
    bool returning = timeline->wrap == GAIT_WRAP_PING_PONG && lap != 2 * floor(lap / 2);
    return (gt_moment){returning ? to - along : from + along, lap};
}

/* Out to the end of the lap, through the whole laps, and in from the start. Laps are counted from
 * `a`, so the result is as exact on the millionth lap as on the first. */
static gait_delta across_laps(const gt_timeline *timeline, const gait_motion *motion, gt_moment a,
                              gt_moment b) {
    gait_delta start = gait_motion_at(motion, timeline->from);
    gait_delta end = gait_motion_at(motion, timeline->to);
    gait_delta delta = gait_delta_between(gait_motion_at(motion, a.time), end);
    double whole_laps = b.lap - a.lap - 1;
    if (whole_laps != 0)
        delta = gait_delta_then(delta, gt_delta_repeat(gait_delta_between(start, end), whole_laps));
    return gait_delta_then(delta, gait_delta_between(start, gait_motion_at(motion, b.time)));
}

gait_delta gt_timeline_delta(const gt_timeline *timeline, const gait_motion *motion, double from,
                             double to) {
    if (!motion) return GT_DELTA_ZERO;
    gt_moment a = gt_timeline_fold(timeline, from), b = gt_timeline_fold(timeline, to);
    if (timeline->wrap == GAIT_WRAP_LOOP && a.lap < b.lap)
        return across_laps(timeline, motion, a, b);
    if (timeline->wrap == GAIT_WRAP_LOOP && a.lap > b.lap)
        return gt_delta_inverse(across_laps(timeline, motion, b, a));
    if (a.time == b.time) return GT_DELTA_ZERO;
    return gait_delta_between(gait_motion_at(motion, a.time), gait_motion_at(motion, b.time));
}

gait_delta gait_motion_delta(const gait_motion *motion, double from, double to) {
    if (!isfinite(from) || !isfinite(to)) return GT_DELTA_ZERO;
    gt_timeline whole = {gait_motion_from(motion), gait_motion_to(motion), GAIT_WRAP_LOOP};
    return gt_timeline_delta(&whole, motion, from, to);
}
