/* Double-precision 3D vectors. */
#ifndef GT_CORE_VECTOR_H
#define GT_CORE_VECTOR_H

#include "core/scalar.h"

#include <gait/math.h>

typedef gait_dvec3 gt_vec;

static inline gt_vec gt_vec_from(gait_vec3 v) {
    return (gt_vec){v.x, v.y, v.z};
}

static inline gait_vec3 gt_vec_floats(gt_vec v) {
    return (gait_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline gt_vec gt_vec_add(gt_vec a, gt_vec b) {
    return (gt_vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline gt_vec gt_vec_sub(gt_vec a, gt_vec b) {
    return (gt_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline gt_vec gt_vec_scale(gt_vec v, double factor) {
    return (gt_vec){v.x * factor, v.y * factor, v.z * factor};
}

static inline gt_vec gt_vec_lerp(gt_vec a, gt_vec b, double fraction) {
    return gt_vec_add(a, gt_vec_scale(gt_vec_sub(b, a), fraction));
}

static inline double gt_vec_dot(gt_vec a, gt_vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline gt_vec gt_vec_cross(gt_vec a, gt_vec b) {
    return (gt_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double gt_vec_length(gt_vec v) {
    return sqrt(gt_vec_dot(v, v));
}

static inline double gt_vec_distance(gt_vec a, gt_vec b) {
    return gt_vec_length(gt_vec_sub(a, b));
}

/* Normalises a vector. Zero remains zero. */
static inline gt_vec gt_vec_unit(gt_vec v) {
    double length = gt_vec_length(v);
    return length > 0 ? (gt_vec){v.x / length, v.y / length, v.z / length} : v;
}

/* Returns the horizontal component. */
static inline gt_vec gt_vec_horizontal(gt_vec v) {
    return (gt_vec){v.x, 0, v.z};
}

/* Rotates a vector about +Y. */
static inline gt_vec gt_vec_rotate_yaw(gt_vec v, gt_sincos yaw) {
    return (gt_vec){v.x * yaw.cos + v.z * yaw.sin, v.y, v.z * yaw.cos - v.x * yaw.sin};
}

/* The unit vector along X, Y or Z, either way, that is nearest to a direction. */
static inline gt_vec gt_vec_nearest_axis(gt_vec v) {
    if (fabs(v.x) >= fabs(v.y) && fabs(v.x) >= fabs(v.z)) return (gt_vec){v.x < 0 ? -1 : 1, 0, 0};
    return fabs(v.y) >= fabs(v.z) ? (gt_vec){0, v.y < 0 ? -1 : 1, 0}
                                  : (gt_vec){0, 0, v.z < 0 ? -1 : 1};
}

static inline bool gt_vec_finite(gt_vec v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

#endif
