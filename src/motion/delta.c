/* Composes, inverts and repeats root motion deltas. */
#include "motion/delta.h"

/* Below this yaw, in radians, a delta is straight to double precision. */
static const double NEGLIGIBLE_YAW = 1e-100;

gait_delta gait_delta_then(gait_delta first, gait_delta second) {
    return gt_delta_make(gt_delta_apply(first, gt_delta_offset(second)), first.yaw + second.yaw);
}

gait_delta gait_delta_between(gait_delta from, gait_delta to) {
    gt_vec offset = gt_vec_sub(gt_delta_offset(to), gt_delta_offset(from));
    if (from.yaw != 0) offset = gt_vec_rotate_yaw(offset, gt_sin_cos(-from.yaw));
    return gt_delta_make(offset, to.yaw - from.yaw);
}

gait_delta gt_delta_inverse(gait_delta delta) {
    return gait_delta_between(delta, GT_DELTA_ZERO);
}

/* The offsets form a geometric series of rotations by the yaw a. Their sum is one offset, rotated
 * by (n - 1) a / 2 and scaled by sin(n a / 2) / sin(a / 2). */
gait_delta gt_delta_repeat(gait_delta delta, double times) {
    if (times == 1) return delta;
    double half = gt_wrap_angle(delta.yaw) / 2;
    gt_vec ground = {delta.x, 0, delta.z};
    if (fabs(half) < NEGLIGIBLE_YAW) {
        ground = gt_vec_scale(ground, times);
    } else {
        double stretch = gt_sin_cos(times * half).sin / gt_sin_cos(half).sin;
        ground = gt_vec_scale(gt_vec_rotate_yaw(ground, gt_sin_cos((times - 1) * half)), stretch);
    }
    return (gait_delta){ground.x, delta.y * times, ground.z, delta.yaw * times};
}

gt_affine gt_delta_affine(gait_delta delta) {
    gt_sincos yaw = gt_sin_cos(delta.yaw);
    return (gt_affine){
        {yaw.cos, 0, -yaw.sin}, {0, 1, 0}, {yaw.sin, 0, yaw.cos}, gt_delta_offset(delta)};
}

gait_matrix gait_delta_matrix(gait_delta place) {
    gt_affine matrix = gt_delta_affine(place);
    return gt_affine_floats(&matrix);
}
