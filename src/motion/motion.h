/* The motion curve, and the timeline that plays a range of it. Inside the library a motion is a
 * view of two arrays, which may lie in a pack. */
#ifndef GT_MOTION_MOTION_H
#define GT_MOTION_MOTION_H

#include "core/error.h"
#include "core/memory.h"
#include "motion/delta.h"

#include <gait/motion.h>

struct gait_motion {
    const double *times;
    const gait_delta *keys;
    int count;
    double keys_per_second; /* The average, for a first guess at the key of a time. */
};

/* The writable arrays of a motion under construction. */
typedef struct gt_keys {
    double *times;
    gait_delta *keys;
    int count;
} gt_keys;

/* Allocates `count` zeroed keys. */
gait_status gt_keys_alloc(gt_arena *arena, int count, gt_keys *keys, gait_error *error);

/* Validates the arrays of a motion: at least one key, all finite, at increasing times. */
gait_status gt_motion_check(const double *times, const gait_delta *keys, int count,
                            gait_error *error);

/* A motion over arrays that pass gt_motion_check. Nothing is copied. */
gait_motion gt_motion_view(const double *times, const gait_delta *keys, int count);

static inline gait_motion gt_keys_motion(const gt_keys *keys) {
    return gt_motion_view(keys->times, keys->keys, keys->count);
}

/* A timeline plays a range of a clip indefinitely. A playhead is a signed, unwrapped clip time,
 * because two wrapped times could not tell a step back from a lap forward. */

typedef struct gt_timeline {
    double from, to;
    gait_wrap wrap;
} gt_timeline;

/* A playhead, split into a clip time and a lap. */
typedef struct gt_moment {
    double time; /* Within the range. */
    double lap;  /* Whole ends passed: negative before the range, and 0 if it plays once. */
} gt_moment;

/* Wraps a playhead into the range. The exact end of a loop's lap counts as the start of the
 * next. */
gt_moment gt_timeline_fold(const gt_timeline *timeline, double playhead);

/* Returns a motion's delta between two finite playheads. A NULL motion gives zero. */
gait_delta gt_timeline_delta(const gt_timeline *timeline, const gait_motion *motion, double from,
                             double to);

#endif
