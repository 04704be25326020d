/* Double-precision quaternions. */
#ifndef GT_CORE_ROTATION_H
#define GT_CORE_ROTATION_H

#include "core/vector.h"

typedef struct gt_quat {
    double x, y, z, w;
} gt_quat;

#define GT_QUAT_IDENTITY ((gt_quat){0, 0, 0, 1})

static inline gt_quat gt_quat_from(gait_quat q) {
    return (gt_quat){q.x, q.y, q.z, q.w};
}

static inline gait_quat gt_quat_floats(gt_quat q) {
    return (gait_quat){(float)q.x, (float)q.y, (float)q.z, (float)q.w};
}

static inline double gt_quat_dot(gt_quat a, gt_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline gt_quat gt_quat_scale(gt_quat q, double factor) {
    return (gt_quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

/* Normalises a quaternion. Zero becomes the identity. */
static inline gt_quat gt_quat_unit(gt_quat q) {
    double squared = gt_quat_dot(q, q);
    return squared > 0 ? gt_quat_scale(q, 1 / sqrt(squared)) : GT_QUAT_IDENTITY;
}

static inline gt_quat gt_quat_inverse(gt_quat q) {
    return (gt_quat){-q.x, -q.y, -q.z, q.w};
}

/* Rotates by `b`, then by `a`. */
static inline gt_quat gt_quat_mul(gt_quat a, gt_quat b) {
    return (gt_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                     a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                     a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                     a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline gt_vec gt_quat_apply(gt_quat q, gt_vec v) {
    gt_vec axis = {q.x, q.y, q.z};
    gt_vec twice = gt_vec_scale(gt_vec_cross(axis, v), 2);
    return gt_vec_add(gt_vec_add(v, gt_vec_scale(twice, q.w)), gt_vec_cross(axis, twice));
}

/* Returns `q` or its negation, whichever is in the same hemisphere as `other`. */
static inline gt_quat gt_quat_same_hemisphere(gt_quat q, gt_quat other) {
    return gt_quat_dot(q, other) < 0 ? gt_quat_scale(q, -1) : q;
}

/* Returns a rotation about a unit axis. */
gt_quat gt_quat_about(gt_vec axis, double angle);

/* Returns a rotation about +Y. */
gt_quat gt_quat_yaw(double yaw);

/* Returns the shortest-arc rotation from one unit vector to another. */
gt_quat gt_quat_between(gt_vec from, gt_vec to);

/* Spherical linear interpolation between unit quaternions, along the shorter arc.
 *
 * The weights sin(s a) / sin(a) are evaluated as power series in cos(a) - 1. Between neighbouring
 * keys these converge in two or three terms, which is much cheaper than an arccosine and three
 * sines. */
static inline gt_quat gt_quat_slerp(gt_quat a, gt_quat b, double fraction) {
    b = gt_quat_same_hemisphere(b, a);
    double x = gt_quat_dot(a, b) - 1;
    double rest = 1 - fraction;
    double weight_a = rest;
    double weight_b = fraction;
    double term_a = rest;
    double term_b = fraction;
    for (int i = 1; i < 64 && fabs(term_a * x) + fabs(term_b * x) > 1e-13; i++) {
        double step = x / (i * (2 * i + 1));
        term_a *= (rest * rest - i * i) * step;
        term_b *= (fraction * fraction - i * i) * step;
        weight_a += term_a;
        weight_b += term_b;
    }
    return (gt_quat){weight_a * a.x + weight_b * b.x, weight_a * a.y + weight_b * b.y,
                     weight_a * a.z + weight_b * b.z, weight_a * a.w + weight_b * b.w};
}

/* Returns the angle between two unit quaternions, from 0 to pi. */
double gt_quat_angle(gt_quat a, gt_quat b);

/* Returns the twist about +Y of a swing-twist decomposition, in [-pi, pi]. It becomes meaningless
 * as the swing approaches upside down. */
double gt_quat_twist(gt_quat q);

#endif
