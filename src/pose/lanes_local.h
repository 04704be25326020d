/* Local matrices: made eight at a time, then spread out for multiplying one at a time. */
#ifndef GT_POSE_LANES_LOCAL_H
#define GT_POSE_LANES_LOCAL_H

#include "pose/lanes_rotation.h"

typedef struct gt_v8 {
    gt_f8 x, y, z;
} gt_v8;

/* The local matrices of half a group: three rows of its first two columns, and of its last two. */
typedef struct gt_half {
    float pairs[2][3][GT_LANES];
} gt_half;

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

GT_SIMD gt_v8 spread_columns(const float *two) {
    gt_f8 pair = gt_f8_load(two);
    return (gt_v8){gt_f8_spread(pair, 0), gt_f8_spread(pair, 1), gt_f8_spread(pair, 2)};
}

GT_SIMD gt_v8 load_pair(const float (*rows)[GT_LANES]) {
    return (gt_v8){gt_f8_load(rows[0]), gt_f8_load(rows[1]), gt_f8_load(rows[2])};
}

GT_SIMD void store_pair(float (*rows)[GT_LANES], gt_v8 pair) {
    gt_f8_store(rows[0], pair.x);
    gt_f8_store(rows[1], pair.y);
    gt_f8_store(rows[2], pair.z);
}

GT_SIMD void pair_columns(const gt_group *group, gt_half *halves) {
    gt_v8 columns[4];
    local_columns(group, columns);
    store_pair(halves[0].pairs[0], pair_up(columns[0], columns[1], false));
    store_pair(halves[1].pairs[0], pair_up(columns[0], columns[1], true));
    store_pair(halves[0].pairs[1], pair_up(columns[2], columns[3], false));
    store_pair(halves[1].pairs[1], pair_up(columns[2], columns[3], true));
}

#endif
