/* The motion curve. Inside the library it is a view of two arrays, which may lie in a pack. */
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

#endif
