/* Eight quaternions side by side. */
#ifndef GT_POSE_LANES_ROTATION_H
#define GT_POSE_LANES_ROTATION_H

#include "core/simd.h"
#include "pose/kernels.h"

typedef struct gt_q8 {
    gt_f8 x, y, z, w;
} gt_q8;

GT_SIMD gt_q8 gt_q8_load(const gt_group *group) {
    const float(*rows)[GT_LANES] = group->rotation;
    return (gt_q8){gt_f8_load(rows[0]), gt_f8_load(rows[1]), gt_f8_load(rows[2]),
                   gt_f8_load(rows[3])};
}

GT_SIMD void gt_q8_store(gt_group *group, gt_q8 q) {
    gt_f8_store(group->rotation[0], q.x);
    gt_f8_store(group->rotation[1], q.y);
    gt_f8_store(group->rotation[2], q.z);
    gt_f8_store(group->rotation[3], q.w);
}

GT_SIMD gt_f8 gt_q8_dot(gt_q8 a, gt_q8 b) {
    return gt_f8_add(gt_f8_add_product(gt_f8_mul(a.x, b.x), a.y, b.y),
                     gt_f8_add_product(gt_f8_mul(a.z, b.z), a.w, b.w));
}

GT_SIMD gt_q8 gt_q8_scale(gt_q8 q, gt_f8 by) {
    return (gt_q8){gt_f8_mul(q.x, by), gt_f8_mul(q.y, by), gt_f8_mul(q.z, by), gt_f8_mul(q.w, by)};
}

/* Adds a weighted term to a sum, with the sign that is nearer to it. */
GT_SIMD gt_q8 gt_q8_gather(gt_q8 sum, gt_q8 q, gt_f8 weight) {
    gt_f8 by = gt_f8_flip(weight, gt_q8_dot(sum, q));
    return (gt_q8){gt_f8_add_product(sum.x, q.x, by), gt_f8_add_product(sum.y, q.y, by),
                   gt_f8_add_product(sum.z, q.z, by), gt_f8_add_product(sum.w, q.w, by)};
}

/* A zero, which only forged keys can give, stays zero rather than becoming NaN. */
GT_SIMD gt_q8 gt_q8_unit(gt_q8 q) {
    gt_f8 length = gt_f8_sqrt(gt_f8_add(gt_q8_dot(q, q), gt_f8_splat(1e-30F)));
    return gt_q8_scale(q, gt_f8_div(gt_f8_splat(1), length));
}

/* a * b - c * d */
GT_SIMD gt_f8 gt_f8_cross(gt_f8 a, gt_f8 b, gt_f8 c, gt_f8 d) {
    return gt_f8_sub(gt_f8_mul(a, b), gt_f8_mul(c, d));
}

/* Rotates by `b`, then by `a`. */
GT_SIMD gt_q8 gt_q8_mul(gt_q8 a, gt_q8 b) {
    gt_f8 x = gt_f8_add_product(gt_f8_cross(a.y, b.z, a.z, b.y), a.w, b.x);
    gt_f8 y = gt_f8_add_product(gt_f8_cross(a.z, b.x, a.x, b.z), a.w, b.y);
    gt_f8 z = gt_f8_add_product(gt_f8_cross(a.x, b.y, a.y, b.x), a.w, b.z);
    gt_f8 w = gt_f8_sub(gt_f8_cross(a.w, b.w, a.x, b.x),
                        gt_f8_add_product(gt_f8_mul(a.y, b.y), a.z, b.z));
    return (gt_q8){gt_f8_add_product(x, a.x, b.w), gt_f8_add_product(y, a.y, b.w),
                   gt_f8_add_product(z, a.z, b.w), w};
}

#endif
