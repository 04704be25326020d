/* The distance curve, and the projection of a motion that it measures. Inside the library a curve
 * is a view of two arrays, which may lie in a pack. */
#ifndef GT_MOTION_DISTANCE_H
#define GT_MOTION_DISTANCE_H

#include "motion/motion.h"

#include <gait/curve.h>

/* A motion as one basis sees it: a point that moves in a plane, or along a line. */

typedef struct gt_projection {
    const gait_motion *motion;
    gait_basis basis;
} gt_projection;

static inline gt_vec gt_project(const gt_projection *projection, gait_delta place) {
    if (projection->basis == GAIT_BASIS_POSITION) return (gt_vec){place.x, 0, place.z};
    return (gt_vec){0, projection->basis == GAIT_BASIS_HEIGHT ? place.y : place.yaw, 0};
}

static inline gt_vec gt_projection_key(const gt_projection *projection, int key) {
    return gt_project(projection, projection->motion->keys[key]);
}

static inline gt_vec gt_projection_at(const gt_projection *projection, double time) {
    return gt_project(projection, gait_motion_at(projection->motion, time));
}

/* How far a typical key lies off the smooth line through its neighbours: the capture's noise. It is
 * next to nothing for keys that were authored or filtered. */
double gt_projection_jitter(const gt_projection *projection);

static inline gait_status gt_basis_check(gait_basis basis, gait_error *error) {
    if ((unsigned)basis <= GAIT_BASIS_HEIGHT) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a basis", (int)basis);
}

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
gait_status gt_curve_measure(const gt_projection *projection, double marker, gt_arena *arena,
                             gait_curve *curve, gait_error *error);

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
