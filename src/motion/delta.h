/* The algebra of root motion deltas: rigid transforms of the ground plane, plus a height. */
#ifndef GT_MOTION_DELTA_H
#define GT_MOTION_DELTA_H

#include "core/affine.h"

#define GT_DELTA_ZERO ((gait_delta){0, 0, 0, 0})

static inline gait_delta gt_delta_make(gt_vec offset, double yaw) {
    return (gait_delta){offset.x, offset.y, offset.z, yaw};
}

static inline gt_vec gt_delta_offset(gait_delta delta) {
    return (gt_vec){delta.x, delta.y, delta.z};
}

static inline bool gt_delta_finite(gait_delta delta) {
    return gt_vec_finite(gt_delta_offset(delta)) && isfinite(delta.yaw);
}

static inline gait_delta gt_delta_lerp(gait_delta a, gait_delta b, double fraction) {
    return gt_delta_make(gt_vec_lerp(gt_delta_offset(a), gt_delta_offset(b), fraction),
                         gt_lerp(a.yaw, b.yaw, fraction));
}

/* Transforms a point from the frame after the delta to the frame before it. */
static inline gt_vec gt_delta_apply(gait_delta delta, gt_vec point) {
    if (delta.yaw != 0) point = gt_vec_rotate_yaw(point, gt_sin_cos(delta.yaw));
    return gt_vec_add(gt_delta_offset(delta), point);
}

gait_delta gt_delta_inverse(gait_delta delta);

/* Composes a delta with itself `times` times, in closed form. A negative whole number repeats its
 * inverse. */
gait_delta gt_delta_repeat(gait_delta delta, double times);

gt_affine gt_delta_affine(gait_delta delta);

#endif
