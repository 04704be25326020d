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
    double keys_per_second; /* on average: a first guess at the key of a time */
};

/* A motion that is being written. */
typedef struct gt_keys {
    double *times;
    gait_delta *keys;
    int count;
} gt_keys;

/* Room for `count` zero keys. */
gait_status gt_keys_alloc(gt_arena *arena, int count, gt_keys *keys, gait_error *error);

/* Whether arrays can be a motion: at least one key, all finite, at rising times. */
gait_status gt_motion_check(const double *times, const gait_delta *keys, int count,
                            gait_error *error);

/* A motion over arrays that pass gt_motion_check. Nothing is copied. */
gait_motion gt_motion_view(const double *times, const gait_delta *keys, int count);

static inline gait_motion gt_keys_motion(const gt_keys *keys) {
    return gt_motion_view(keys->times, keys->keys, keys->count);
}

/* Playing a range of a clip for ever. A playhead is a signed, unwrapped time on the clip's own
 * clock: two wrapped times could not tell a step back from a lap forward. */

typedef struct gt_timeline {
    double from, to;
    gait_wrap wrap;
} gt_timeline;

/* Where a playhead is in the clip. */
typedef struct gt_moment {
    double time; /* within the range */
    double lap;  /* a whole number: the ends passed, negative before the range; 0 if played once */
} gt_moment;

/* A loop's playhead at the very end of a lap is at the start of the next. */
gt_moment gt_timeline_fold(const gt_timeline *timeline, double playhead);

/* How far a motion (NULL: none) carries the character between two finite playheads. */
gait_delta gt_timeline_delta(const gt_timeline *timeline, const gait_motion *motion, double from,
                             double to);

#endif
