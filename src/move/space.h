/* Helpers for the public double-precision quaternion and for uniformly scaled transforms. */
#ifndef GT_MOVE_SPACE_H
#define GT_MOVE_SPACE_H

#include "core/affine.h"

#include <gait/space.h>

static inline gt_quat gt_quat_from_doubles(gait_dquat q) {
    return (gt_quat){q.x, q.y, q.z, q.w};
}

static inline gait_dquat gt_quat_doubles(gt_quat q) {
    return (gait_dquat){q.x, q.y, q.z, q.w};
}

/* Whether normalising it gives a rotation. */
static inline bool gt_quat_usable(gt_quat q) {
    return isnormal(gt_quat_dot(q, q));
}

/* Returns the matrix that scales uniformly, then rotates, then translates. */
gt_affine gt_affine_uniform(gt_quat rotation, double scale, gt_vec translation);

#endif
