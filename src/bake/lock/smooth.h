/* Filters over time, for values that have one at each key of a clip. They wrap around a loop. */
#ifndef GT_BAKE_LOCK_SMOOTH_H
#define GT_BAKE_LOCK_SMOOTH_H

#include "bake/lock/clip.h"

/* Writes the weighted mean of the values within `radius` seconds of each key. */
void gt_lock_smooth(const gt_lock_clip *clip, const double *values, double radius,
                    double *smoothed);

/* Raises `values` to a smooth bump that is `peak` at a key, and 0 from `radius` seconds away. */
void gt_lock_bump(const gt_lock_clip *clip, int key, double peak, double radius, double *values);

#endif
