/* A motion as one basis sees it: a point that moves in a plane, or along a line. */
#ifndef GT_MOTION_WAY_H
#define GT_MOTION_WAY_H

#include "motion/motion.h"

#include <gait/curve.h>

typedef struct gt_way {
    const gait_motion *motion;
    gait_basis basis;
} gt_way;

static inline gt_vec gt_way_project(const gt_way *way, gait_delta place) {
    if (way->basis == GAIT_BASIS_POSITION) return (gt_vec){place.x, 0, place.z};
    return (gt_vec){0, way->basis == GAIT_BASIS_HEIGHT ? place.y : place.yaw, 0};
}

static inline gt_vec gt_way_key(const gt_way *way, int key) {
    return gt_way_project(way, way->motion->keys[key]);
}

static inline gt_vec gt_way_at(const gt_way *way, double time) {
    return gt_way_project(way, gait_motion_at(way->motion, time));
}

/* How far a typical key lies off the smooth line through its neighbours: the capture's noise. It is
 * next to nothing for keys that were authored or filtered. */
double gt_way_jitter(const gt_way *way);

static inline gait_status gt_basis_check(gait_basis basis, gait_error *error) {
    if ((unsigned)basis <= GAIT_BASIS_HEIGHT) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a basis", (int)basis);
}

#endif
