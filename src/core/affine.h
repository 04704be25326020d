/* Double-precision transforms: translation, rotation and scale (TRS), and affine matrices. */
#ifndef GT_CORE_AFFINE_H
#define GT_CORE_AFFINE_H

#include "core/rotation.h"

typedef struct gt_trs {
    gt_vec translation;
    gt_quat rotation;
    gt_vec scale;
} gt_trs;

/* An affine matrix, stored as its four columns. */
typedef struct gt_affine {
    gt_vec x, y, z, origin;
} gt_affine;

#define GT_AFFINE_IDENTITY ((gt_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

/* Converts to doubles, and normalises the rotation. */
gt_trs gt_trs_from(const gait_transform *transform);

gait_transform gt_trs_floats(const gt_trs *parts);

static inline gt_vec gt_affine_vector(const gt_affine *m, gt_vec v) {
    return (gt_vec){m->x.x * v.x + m->y.x * v.y + m->z.x * v.z,
                    m->x.y * v.x + m->y.y * v.y + m->z.y * v.z,
                    m->x.z * v.x + m->y.z * v.y + m->z.z * v.z};
}

static inline gt_vec gt_affine_point(const gt_affine *m, gt_vec p) {
    return gt_vec_add(gt_affine_vector(m, p), m->origin);
}

/* Applies `b`, then `a`. */
static inline gt_affine gt_affine_mul(const gt_affine *a, const gt_affine *b) {
    return (gt_affine){gt_affine_vector(a, b->x), gt_affine_vector(a, b->y),
                       gt_affine_vector(a, b->z), gt_affine_point(a, b->origin)};
}

/* The length of its longest axis. */
static inline double gt_affine_size(const gt_affine *m) {
    return gt_max(gt_vec_length(m->x), gt_max(gt_vec_length(m->y), gt_vec_length(m->z)));
}

static inline double gt_affine_determinant(const gt_affine *m) {
    return gt_vec_dot(gt_vec_cross(m->x, m->y), m->z);
}

/* Rotates, then translates. */
static inline gt_affine gt_affine_rigid(gt_quat q, gt_vec translation) {
    double xx = 2 * q.x * q.x;
    double yy = 2 * q.y * q.y;
    double zz = 2 * q.z * q.z;
    double xy = 2 * q.x * q.y;
    double xz = 2 * q.x * q.z;
    double yz = 2 * q.y * q.z;
    double wx = 2 * q.w * q.x;
    double wy = 2 * q.w * q.y;
    double wz = 2 * q.w * q.z;
    return (gt_affine){{1 - yy - zz, xy + wz, xz - wy},
                       {xy - wz, 1 - xx - zz, yz + wx},
                       {xz + wy, yz - wx, 1 - xx - yy},
                       translation};
}

static inline gt_affine gt_affine_compose(const gt_trs *parts) {
    gt_affine m = gt_affine_rigid(parts->rotation, parts->translation);
    return (gt_affine){gt_vec_scale(m.x, parts->scale.x), gt_vec_scale(m.y, parts->scale.y),
                       gt_vec_scale(m.z, parts->scale.z), m.origin};
}

/* Returns false, and leaves `inverse` untouched, if `m` is singular. */
bool gt_affine_invert(const gt_affine *m, gt_affine *inverse);

/* Returns the rotation of `m`, ignoring scale. A reflection counts as a negative scale along X. */
gt_quat gt_affine_rotation(const gt_affine *m);

/* Decomposes `m` into translation, rotation and scale. Shear is lost. */
gt_trs gt_affine_decompose(const gt_affine *m);

/* Whether `m` is a similarity transform: its axes are perpendicular and of equal length. */
bool gt_affine_keeps_shape(const gt_affine *m);

gt_affine gt_affine_from(const gait_matrix *matrix);

gait_matrix gt_affine_floats(const gt_affine *m);

#endif
