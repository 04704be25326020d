/* The distance curve. Inside the library it is a view of two arrays, which may lie in a pack. */
#ifndef GT_MOTION_DISTANCE_H
#define GT_MOTION_DISTANCE_H

#include "motion/way.h"

struct gait_curve {
    const double *times, *distances;
    double marker;
    int count;
    gait_basis basis;
};

/* Whether the fields make a curve: finite keys at rising times, that never rise and hold the
 * marker.
 */
gait_status gt_curve_check(const gait_curve *curve, gait_error *error);

/* gait_curve_of_motion, with the keys in an arena. */
gait_status gt_curve_measure(const gt_way *way, double marker, gt_arena *arena, gait_curve *curve,
                             gait_error *error);

/* The first key after a time, or the count. */
int gt_curve_key_after(const gait_curve *curve, double time);

/* Of the times at which the curve is at a distance, the nearest to `near`. There are several where
 * it is flat. The distance must be within the curve's. */
double gt_curve_time_near(const gait_curve *curve, double distance, double near);

/* All the distance from its first key to its last. */
static inline double gt_curve_length(const gait_curve *curve) {
    return curve->distances[0] - curve->distances[curve->count - 1];
}

#endif
