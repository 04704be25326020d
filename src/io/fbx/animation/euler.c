/* Converts between Euler angles and quaternions. */
#include "io/fbx/animation/euler.h"

#include "core/affine.h"

static const int AXES[GT_FBX_ORDERS][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                           {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};

gt_quat gt_fbx_euler_to_quat(gt_vec degrees, gt_fbx_order order) {
    const double angles[] = {degrees.x, degrees.y, degrees.z};
    gt_quat rotation = GT_QUAT_IDENTITY;
    for (int i = 0; i < 3; i++) {
        int axis = AXES[order][i];
        double angle = fabs(angles[axis]) < 720 ? angles[axis] : fmod(angles[axis], 720);
        if (angle == 0 || !isfinite(angle)) continue;
        gt_sincos half = gt_sin_cos(angle * (GT_DEGREE / 2));
        double v[3] = {0, 0, 0};
        v[axis] = half.sin;
        rotation = gt_quat_mul((gt_quat){v[0], v[1], v[2], half.cos}, rotation);
    }
    return rotation;
}

gt_vec gt_fbx_quat_to_euler(gt_quat rotation, gt_fbx_order order) {
    /* Below this cosine of the middle angle, the first and last axes coincide (gimbal lock). */
    const double gimbal_lock = 1e-7;
    gt_affine a = gt_affine_rigid(rotation, (gt_vec){0, 0, 0});
    const double m[3][3] = {{a.x.x, a.y.x, a.z.x}, {a.x.y, a.y.y, a.z.y}, {a.x.z, a.y.z, a.z.z}};
    int i = AXES[order][0];
    int j = AXES[order][1];
    int k = AXES[order][2];
    double sign = j == (i + 1) % 3 ? 1 : -1;
    double cosine = gt_hypot(m[i][i], m[j][i]);
    bool is_locked = cosine < gimbal_lock;
    double angles[3];
    angles[i] = is_locked ? gt_atan2(-sign * m[j][k], m[j][j]) : gt_atan2(sign * m[k][j], m[k][k]);
    angles[j] = gt_atan2(-sign * m[k][i], cosine);
    angles[k] = is_locked ? 0 : gt_atan2(sign * m[j][i], m[i][i]);
    return gt_vec_scale((gt_vec){angles[0], angles[1], angles[2]}, 1 / GT_DEGREE);
}
