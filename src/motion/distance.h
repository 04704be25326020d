/* The distance curve, and the projection of a motion that it measures. Inside the library a curve
 * is a view of two arrays, which may lie in a pack. */
#ifndef GT_MOTION_DISTANCE_H
#define GT_MOTION_DISTANCE_H

#include "motion/motion.h"

#include <gait/curve.h>

/* A projection reduces a motion to one basis: a point that moves in the ground plane, or along a
 * line for height and yaw. */

typedef struct gt_projection {
    const gait_motion *motion;
    gait_basis basis;
} gt_projection;

static inline gt_vec gt_project(const gt_projection *projection, gait_delta sample) {
    if (projection->basis == GAIT_BASIS_POSITION) return (gt_vec){sample.x, 0, sample.z};
    return (gt_vec){0, projection->basis == GAIT_BASIS_HEIGHT ? sample.y : sample.yaw, 0};
}

static inline gt_vec gt_projection_key(const gt_projection *projection, int key) {
    return gt_project(projection, projection->motion->keys[key]);
}

static inline gt_vec gt_projection_at(const gt_projection *projection, double time) {
    return gt_project(projection, gait_motion_at(projection->motion, time));
}

/* Estimates capture noise, as the typical distance of a key from the smooth curve through its
 * neighbours. It is almost zero for authored or filtered keys. */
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

/* Validates a curve: finite keys at increasing times, distances that never increase, and a marker
 * within them. */
gait_status gt_curve_check(const gait_curve *curve, gait_error *error);

/* Implements gait_curve_of_motion, and allocates the keys from an arena. */
gait_status gt_curve_measure(const gt_projection *projection, double marker, gt_arena *arena,
                             gait_curve *curve, gait_error *error);

/* Returns the index of the first key after a time, or the key count if there is none. */
int gt_curve_key_after(const gait_curve *curve, double time);

/* Returns the time at which the curve has a distance, which must be within its range. Where the
 * curve is flat there are several, and the one nearest to `near` is returned. */
double gt_curve_time_near(const gait_curve *curve, double distance, double near);

/* Returns the total distance from the first key to the last. */
static inline double gt_curve_length(const gait_curve *curve) {
    return curve->distances[0] - curve->distances[curve->count - 1];
}

#endif
