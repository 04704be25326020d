/* The quaternion functions that need trigonometry. */
#include "core/rotation.h"

gt_quat gt_quat_about(gt_vec axis, double angle) {
    gt_sincos half = gt_sin_cos(angle / 2);
    return (gt_quat){axis.x * half.sin, axis.y * half.sin, axis.z * half.sin, half.cos};
}

gt_quat gt_quat_yaw(double yaw) {
    return gt_quat_about((gt_vec){0, 1, 0}, yaw);
}

gt_quat gt_quat_between(gt_vec from, gt_vec to) {
    double w = 1 + gt_vec_dot(from, to);
    gt_vec axis = gt_vec_cross(from, to);
    if (w < 1e-12) { /* Opposite directions: rotate by pi about any perpendicular. */
        axis = gt_vec_cross(from, fabs(from.x) < 0.9 ? (gt_vec){1, 0, 0} : (gt_vec){0, 1, 0});
        w = 0;
    }
    return gt_quat_unit((gt_quat){axis.x, axis.y, axis.z, w});
}

double gt_quat_angle(gt_quat a, gt_quat b) {
    gt_quat step = gt_quat_mul(gt_quat_inverse(a), b);
    return 2 * gt_atan2(gt_vec_length((gt_vec){step.x, step.y, step.z}), fabs(step.w));
}

double gt_quat_twist(gt_quat q) {
    return q.w < 0 ? 2 * gt_atan2(-q.y, -q.w) : 2 * gt_atan2(q.y, q.w);
}
