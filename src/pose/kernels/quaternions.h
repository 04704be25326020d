/* gt_q8 is the rotations of a group of eight joints. */
#include "core/simd.h"

typedef struct gt_q8 {
    gt_f8 x, y, z, w;
} gt_q8;

GT_SIMD gt_q8 gt_q8_load_rows(const float (*rows)[GT_LANES]) {
    return (gt_q8){gt_f8_load(rows[0]), gt_f8_load(rows[1]), gt_f8_load(rows[2]),
                   gt_f8_load(rows[3])};
}

GT_SIMD gt_q8 gt_q8_load(const gt_group *group) {
    return gt_q8_load_rows(group->rotation);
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

GT_SIMD gt_q8 gt_q8_add_product(gt_q8 sum, gt_q8 q, gt_f8 by) {
    return (gt_q8){gt_f8_add_product(sum.x, q.x, by), gt_f8_add_product(sum.y, q.y, by),
                   gt_f8_add_product(sum.z, q.z, by), gt_f8_add_product(sum.w, q.w, by)};
}

/* Adds a weighted quaternion to a sum, negated if necessary to be in the same hemisphere. */
GT_SIMD gt_q8 gt_q8_gather(gt_q8 sum, gt_q8 q, gt_f8 weight) {
    return gt_q8_add_product(sum, q, gt_f8_flip(weight, gt_q8_dot(sum, q)));
}

/* It is never zero, so that it is safe to divide by. */
GT_SIMD gt_f8 gt_f8_length(gt_f8 squared) {
    return gt_f8_sqrt(gt_f8_add(squared, gt_f8_splat(1e-30F)));
}

GT_SIMD gt_f8 gt_q8_length(gt_q8 q) {
    return gt_f8_length(gt_q8_dot(q, q));
}

GT_SIMD gt_q8 gt_q8_divide(gt_q8 q, gt_f8 by) {
    return gt_q8_scale(q, gt_f8_div(gt_f8_splat(1), by));
}

/* Normalises. A zero, which only corrupt keys can give, remains zero instead of becoming NaN. */
GT_SIMD gt_q8 gt_q8_unit(gt_q8 q) {
    return gt_q8_divide(q, gt_q8_length(q));
}

/* a * b - c * d */
GT_SIMD gt_f8 gt_f8_cross(gt_f8 a, gt_f8 b, gt_f8 c, gt_f8 d) {
    return gt_f8_sub(gt_f8_mul(a, b), gt_f8_mul(c, d));
}

GT_SIMD gt_q8 gt_q8_inverse(gt_q8 q) {
    gt_f8 minus = gt_f8_splat(-1);
    return (gt_q8){gt_f8_flip(q.x, minus), gt_f8_flip(q.y, minus), gt_f8_flip(q.z, minus), q.w};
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
