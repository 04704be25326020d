/* The kernels that make matrices. Local matrices are made eight at a time. Each is then multiplied
 * by its parent's, two columns at a time, straight into the host's memory. */
#ifndef GT_POSE_LANES_MATRICES_H
#define GT_POSE_LANES_MATRICES_H

#include "pose/lanes_rotation.h"

typedef struct gt_v8 {
    gt_f8 x, y, z;
} gt_v8;

GT_SIMD float *matrix_at(gt_matrices matrices, int index) {
    return (void *)(matrices.bytes + (size_t)index * matrices.stride);
}

GT_SIMD gt_v8 scaled(gt_f8 x, gt_f8 y, gt_f8 z, const float *scale) {
    gt_f8 by = gt_f8_load(scale);
    return (gt_v8){gt_f8_mul(x, by), gt_f8_mul(y, by), gt_f8_mul(z, by)};
}

GT_SIMD void local_columns(const gt_group *group, gt_v8 columns[4]) {
    gt_q8 q = gt_q8_load(group);
    gt_f8 one = gt_f8_splat(1);
    gt_f8 x2 = gt_f8_add(q.x, q.x), y2 = gt_f8_add(q.y, q.y), z2 = gt_f8_add(q.z, q.z);
    gt_f8 xx = gt_f8_mul(q.x, x2), yy = gt_f8_mul(q.y, y2), zz = gt_f8_mul(q.z, z2);
    gt_f8 xy = gt_f8_mul(q.x, y2), xz = gt_f8_mul(q.x, z2), yz = gt_f8_mul(q.y, z2);
    gt_f8 wx = gt_f8_mul(q.w, x2), wy = gt_f8_mul(q.w, y2), wz = gt_f8_mul(q.w, z2);
    gt_f8 not_xx = gt_f8_sub(one, xx);
    columns[0] = scaled(gt_f8_sub(gt_f8_sub(one, yy), zz), gt_f8_add(xy, wz), gt_f8_sub(xz, wy),
                        group->scale[0]);
    columns[1] =
        scaled(gt_f8_sub(xy, wz), gt_f8_sub(not_xx, zz), gt_f8_add(yz, wx), group->scale[1]);
    columns[2] =
        scaled(gt_f8_add(xz, wy), gt_f8_sub(yz, wx), gt_f8_sub(not_xx, yy), group->scale[2]);
    columns[3] = (gt_v8){gt_f8_load(group->translation[0]), gt_f8_load(group->translation[1]),
                         gt_f8_load(group->translation[2])};
}

/* Two columns of four joints: one column in each half. */
GT_SIMD gt_v8 pair_up(gt_v8 a, gt_v8 b, bool high) {
    if (high) return (gt_v8){gt_f8_highs(a.x, b.x), gt_f8_highs(a.y, b.y), gt_f8_highs(a.z, b.z)};
    return (gt_v8){gt_f8_lows(a.x, b.x), gt_f8_lows(a.y, b.y), gt_f8_lows(a.z, b.z)};
}

GT_SIMD gt_v8 spread(gt_v8 pair, int lane) {
    return (gt_v8){gt_f8_spread(pair.x, lane), gt_f8_spread(pair.y, lane),
                   gt_f8_spread(pair.z, lane)};
}

GT_SIMD gt_f8 combine(gt_v8 axes, gt_v8 by) {
    return gt_f8_add_product(gt_f8_add_product(gt_f8_mul(axes.x, by.x), axes.y, by.y), axes.z,
                             by.z);
}

/* parent * local, where the last row of local is 0 0 0 1. */
GT_SIMD void multiply(float *to, const float *parent, gt_v8 left, gt_v8 right) {
    gt_v8 axes = {gt_f8_load_twice(parent), gt_f8_load_twice(parent + 4),
                  gt_f8_load_twice(parent + 8)};
    gt_f8 origin = gt_f8_load_high(parent + 8);
    gt_f8_store(to, combine(axes, left));
    gt_f8_store(to + 8, gt_f8_add(combine(axes, right), origin));
}

GT_SIMD void place(gt_link link, const float *base, gt_matrices model, gt_v8 left, gt_v8 right) {
    const float *parent = link.parent == GAIT_NONE ? base : matrix_at(model, link.parent);
    multiply(matrix_at(model, link.joint), parent, left, right);
}

/* Places the first `count` joints of one half of a group. A lane must be a constant. */
GT_SIMD void place_half(const gt_link *links, int count, const float *base, gt_matrices model,
                        const gt_v8 columns[4], bool high) {
    gt_v8 left = pair_up(columns[0], columns[1], high),
          right = pair_up(columns[2], columns[3], high);
    place(links[0], base, model, spread(left, 0), spread(right, 0));
    if (count > 1) place(links[1], base, model, spread(left, 1), spread(right, 1));
    if (count > 2) place(links[2], base, model, spread(left, 2), spread(right, 2));
    if (count > 3) place(links[3], base, model, spread(left, 3), spread(right, 3));
}

GT_SIMD_ENTRY void matrices(const gait_pose *pose, const gait_matrix *base, gt_matrices model) {
    const gt_link *links = pose->skeleton->links;
    const gt_group *group = pose->groups;
    for (int left = pose->written_joints; left > 0; left -= GT_LANES, links += GT_LANES) {
        gt_v8 columns[4];
        local_columns(group++, columns);
        place_half(links, left, base->m, model, columns, false);
        if (left > 4) place_half(links + 4, left - 4, base->m, model, columns, true);
    }
}

GT_SIMD gt_v8 spread_columns(const float *two) {
    gt_f8 pair = gt_f8_load(two);
    return (gt_v8){gt_f8_spread(pair, 0), gt_f8_spread(pair, 1), gt_f8_spread(pair, 2)};
}

GT_SIMD_ENTRY void skinning(const gait_pose *pose, gt_skin_run skin, gt_matrices model,
                            gt_matrices out) {
    const gait_skeleton *skeleton = pose->skeleton;
    const int *joints = skeleton->skin_joints + skin.first;
    const gait_matrix *binds = skeleton->inverse_binds + skin.first;
    bool all = pose->written_joints == skeleton->joint_count;
    for (int i = 0; i < skin.count; i++)
        if (all || skeleton->joints[joints[i]].rank < pose->written_joints)
            multiply(matrix_at(out, i), matrix_at(model, joints[i]), spread_columns(binds[i].m),
                     spread_columns(binds[i].m + 8));
}

#endif
