/* A clip's course is the running sum of its motion's twists, key by key. The twist of a short step
 * is then one difference, with no sine and no division, which is what makes blends cheap. */
#ifndef GT_POSE_COURSE_H
#define GT_POSE_COURSE_H

#include "motion/motion.h"
#include "pose/twist.h"

typedef struct gt_course {
    const gt_twist *sums; /* NULL if the motion's keys are uneven, or turn too far between two */
    double from, keys_per_second;
} gt_course;

/* Of a motion, which may have no keys, for playing between `from` and `to`. */
gait_status gt_course_make(const gait_motion *motion, double from, double to, gt_arena *arena,
                           gt_course *course, gait_error *error);

static inline gt_twist gt_course_at(const gt_course *course, double time) {
    double place = (time - course->from) * course->keys_per_second;
    const gt_twist *key = course->sums + (ptrdiff_t)place;
    return gt_twist_add(key[0], gt_twist_add(key[1], key[0], -1), place - (double)(ptrdiff_t)place);
}

#endif
