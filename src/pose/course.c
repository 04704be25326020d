/* Builds a clip's courses, and reads twists from them. See gt_course in clip.h. */
#include "pose/clip.h"

/* A key within this fraction of an interval of its uniform time counts as uniform, because times
 * come from floats. */
static const double EVEN_KEY_TOLERANCE = 0.002;

/* A twist follows an arc, where keys follow the chord. Up to this yaw between two keys, in radians,
 * they differ by under 2% of a key's step, and they agree at each key. */
static const double MAX_YAW_PER_KEY = 0.15;

static bool motion_suits_twist_sums(const gait_motion *motion, double from, double to) {
    if (motion->count < 2 || !(motion->keys_per_second > 0)) return false;
    double first = motion->times[0];
    double rate = motion->keys_per_second;
    if (fabs(from - first) * rate > EVEN_KEY_TOLERANCE ||
        (to - first) * rate > motion->count - 1 + EVEN_KEY_TOLERANCE)
        return false;
    for (int i = 1; i < motion->count; i++)
        if (fabs((motion->times[i] - first) * rate - i) > EVEN_KEY_TOLERANCE ||
            fabs(motion->keys[i].yaw - motion->keys[i - 1].yaw) > MAX_YAW_PER_KEY)
            return false;
    return true;
}

/* The last sum is stored twice, so that a time at the very end needs no special case. */
gait_status gt_course_make(const gait_motion *motion, double from, double to, gt_arena *arena,
                           gt_course *course, gait_error *error) {
    *course = (gt_course){0};
    if (!motion_suits_twist_sums(motion, from, to)) return GAIT_OK;
    gt_twist *sums = GT_ARENA_NEW(arena, gt_twist, motion->count + 1);
    if (!sums) return GT_NO_MEMORY(error);
    for (int i = 1; i < motion->count; i++)
        sums[i] = gt_twist_add(
            sums[i - 1], gt_twist_of(gait_delta_between(motion->keys[i - 1], motion->keys[i])), 1);
    sums[motion->count] = sums[motion->count - 1];
    double max_yaw = 0;
    for (int i = 1; i < motion->count; i++)
        max_yaw = gt_max(max_yaw, fabs(sums[i].yaw - sums[i - 1].yaw));
    *course = (gt_course){sums, motion->times[0], motion->keys_per_second,
                          max_yaw * motion->keys_per_second};
    return GAIT_OK;
}

gait_status gt_clip_make_path_course(gait_clip *clip, gt_arena *arena, gait_error *error) {
    clip->path_course = (gt_course){0};
    for (int i = 0; i < clip->motion.count; i++)
        if (clip->motion.keys[i].y != 0) return GAIT_OK;
    GT_TRY(gt_course_make(&clip->path, clip->from, clip->to, arena, &clip->path_course, error));
    gt_twist *sums = (gt_twist *)clip->path_course.sums;
    for (int i = 0; sums && i <= clip->path.count; i++)
        sums[i].y = 0;
    return GAIT_OK;
}

static inline gt_twist course_at(const gt_course *course, double time) {
    double position = (time - course->from) * course->keys_per_second;
    const gt_twist *key = course->sums + (ptrdiff_t)position;
    return gt_twist_add(key[0], gt_twist_add(key[1], key[0], -1),
                        position - (double)(ptrdiff_t)position);
}

/* Out of line and through a pointer, since compilers then do two components at a time. */
void gt_course_add(const gt_course *course, double from, double to, double weight, gt_twist *sum) {
    *sum = gt_twist_add(*sum, gt_twist_add(course_at(course, to), course_at(course, from), -1),
                        weight);
}
