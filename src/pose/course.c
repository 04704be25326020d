#include "pose/course.h"

/* A key this near its even place, in keys, is there: times were floats. */
static const double EVEN = 0.002;

/* A twist follows an arc where keys follow the chord. Up to this turn between two keys, in radians,
 * they part by under 2% of a key's step, and meet again at each key. */
static const double GENTLE = 0.15;

static bool suits(const gait_motion *motion, double from, double to) {
    if (motion->count < 2 || !(motion->keys_per_second > 0)) return false;
    double first = motion->times[0], rate = motion->keys_per_second;
    if (fabs(from - first) * rate > EVEN || (to - first) * rate > motion->count - 1 + EVEN)
        return false;
    for (int i = 1; i < motion->count; i++)
        if (fabs((motion->times[i] - first) * rate - i) > EVEN ||
            fabs(motion->keys[i].yaw - motion->keys[i - 1].yaw) > GENTLE)
            return false;
    return true;
}

/* The last sum is there twice, for a time at the very end. */
gait_status gt_course_make(const gait_motion *motion, double from, double to, gt_arena *arena,
                           gt_course *course, gait_error *error) {
    *course = (gt_course){0};
    if (!suits(motion, from, to)) return GAIT_OK;
    gt_twist *sums = GT_ARENA_NEW(arena, gt_twist, motion->count + 1);
    if (!sums) return GT_NO_MEMORY(error);
    for (int i = 1; i < motion->count; i++)
        sums[i] = gt_twist_add(
            sums[i - 1], gt_twist_of(gait_delta_between(motion->keys[i - 1], motion->keys[i])), 1);
    sums[motion->count] = sums[motion->count - 1];
    *course = (gt_course){sums, motion->times[0], motion->keys_per_second};
    return GAIT_OK;
}
