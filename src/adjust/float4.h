/* Four floats in one SIMD register, used as a vector (whose fourth lane is ignored) or as a
 * quaternion. Bending a leg is a long chain of small operations, which this does in half the
 * instructions of core/vector.h. Everything is built on a few operations that round lane by
 * lane, so the SIMD version and the plain C version give the same bits. */
#ifndef GT_ADJUST_FLOAT4_H
#define GT_ADJUST_FLOAT4_H

#include "core/rotation.h"

#if !defined(GT_PLAIN_FLOAT4) && (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 12))

typedef float gt_float4 __attribute__((vector_size(16)));

#define GT_FLOAT4(x, y, z, w) ((gt_float4){x, y, z, w})
#define GT_AT(q, lane) ((q)[lane])
#define GT_EACH(a, operator, b) ((a) operator(b))
#define GT_PICK(q, x, y, z, w) __builtin_shufflevector(q, q, x, y, z, w)

#else

typedef struct gt_float4 {
    float v[4];
} gt_float4;

#define GT_FLOAT4(x, y, z, w) ((gt_float4){{x, y, z, w}})
#define GT_AT(q, lane) ((q).v[lane])
#define GT_EACH(a, operator, b)                                                                    \
    GT_FLOAT4((a).v[0] operator(b).v[0], (a).v[1] operator(b).v[1], (a).v[2] operator(b).v[2],     \
              (a).v[3] operator(b).v[3])
#define GT_PICK(q, x, y, z, w) GT_FLOAT4((q).v[x], (q).v[y], (q).v[z], (q).v[w])

#endif

#define GT_X(q) GT_AT(q, 0)
#define GT_Y(q) GT_AT(q, 1)
#define GT_Z(q) GT_AT(q, 2)
#define GT_W(q) GT_AT(q, 3)
#define GT_SPLAT(q, lane) GT_PICK(q, lane, lane, lane, lane)

#define GT_FLOAT4_ZERO GT_FLOAT4(0, 0, 0, 0)
#define GT_QUAT4_IDENTITY GT_FLOAT4(0, 0, 0, 1)

static inline gt_float4 gt_float4_from(gt_vec v) {
    return GT_FLOAT4((float)v.x, (float)v.y, (float)v.z, 0);
}

static inline gt_vec gt_float4_vec(gt_float4 q) {
    return (gt_vec){GT_X(q), GT_Y(q), GT_Z(q)};
}

static inline gt_float4 gt_float4_add(gt_float4 a, gt_float4 b) {
    return GT_EACH(a, +, b);
}

static inline gt_float4 gt_float4_sub(gt_float4 a, gt_float4 b) {
    return GT_EACH(a, -, b);
}

static inline gt_float4 gt_float4_mul(gt_float4 a, gt_float4 b) {
    return GT_EACH(a, *, b);
}

static inline gt_float4 gt_float4_scale(gt_float4 q, float factor) {
    return gt_float4_mul(q, GT_FLOAT4(factor, factor, factor, factor));
}

/* Returns a + b * factor. */
static inline gt_float4 gt_float4_add_scaled(gt_float4 a, gt_float4 b, float factor) {
    return gt_float4_add(a, gt_float4_scale(b, factor));
}

static inline float gt_float4_dot(gt_float4 a, gt_float4 b) {
    gt_float4 each = gt_float4_mul(a, b);
    return GT_X(gt_float4_add(gt_float4_add(each, GT_SPLAT(each, 1)), GT_SPLAT(each, 2)));
}

static inline gt_float4 gt_float4_cross(gt_float4 a, gt_float4 b) {
    gt_float4 shuffled = gt_float4_sub(gt_float4_mul(a, GT_PICK(b, 1, 2, 0, 3)),
                                       gt_float4_mul(GT_PICK(a, 1, 2, 0, 3), b));
    return GT_PICK(shuffled, 1, 2, 0, 3);
}

static inline float gt_float4_length(gt_float4 v) {
    return sqrtf(gt_float4_dot(v, v));
}

static inline float gt_float4_distance(gt_float4 a, gt_float4 b) {
    return gt_float4_length(gt_float4_sub(a, b));
}

/* The part along the ground. */
static inline gt_float4 gt_float4_flat(gt_float4 v) {
    return gt_float4_mul(v, GT_FLOAT4(1, 0, 1, 0));
}

static inline gt_float4 gt_float4_clamp_length(gt_float4 v, float length) {
    float squared = gt_float4_dot(v, v);
    return squared > length * length ? gt_float4_scale(v, length / sqrtf(squared)) : v;
}

/* The gt_quat4 functions treat a float4 as a quaternion. This makes one from its vector and
 * scalar parts. */
static inline gt_float4 gt_quat4_make(gt_float4 axis, float w) {
    GT_W(axis) = w;
    return axis;
}

static inline gt_float4 gt_quat4_from(gt_quat q) {
    return GT_FLOAT4((float)q.x, (float)q.y, (float)q.z, (float)q.w);
}

/* Normalizes a quaternion. Zero becomes the identity. */
static inline gt_float4 gt_quat4_unit(gt_float4 q) {
    gt_float4 each = gt_float4_mul(q, q);
    gt_float4 pairs = gt_float4_add(each, GT_PICK(each, 2, 3, 2, 3));
    float squared = GT_X(pairs) + GT_Y(pairs);
    return squared > 0 ? gt_float4_scale(q, 1 / sqrtf(squared)) : GT_QUAT4_IDENTITY;
}

static inline gt_float4 gt_quat4_inverse(gt_float4 q) {
    return gt_float4_mul(q, GT_FLOAT4(-1, -1, -1, 1));
}

/* Rotates by `b`, then by `a`. */
static inline gt_float4 gt_quat4_mul(gt_float4 a, gt_float4 b) {
    gt_float4 straight =
        gt_float4_sub(gt_float4_mul(GT_SPLAT(a, 3), b),
                      gt_float4_mul(GT_PICK(a, 2, 0, 1, 2), GT_PICK(b, 1, 2, 0, 2)));
    gt_float4 crossed =
        gt_float4_add(gt_float4_mul(GT_PICK(a, 0, 1, 2, 0), GT_PICK(b, 3, 3, 3, 0)),
                      gt_float4_mul(GT_PICK(a, 1, 2, 0, 1), GT_PICK(b, 2, 0, 1, 1)));
    return gt_float4_add(straight, gt_float4_mul(crossed, GT_FLOAT4(1, 1, 1, -1)));
}

/* Rotates a vector. It keeps the fourth lane, so it also converts a quaternion to another space. */
static inline gt_float4 gt_quat4_apply(gt_float4 q, gt_float4 v) {
    gt_float4 cross = gt_float4_cross(q, v);
    gt_float4 twice = gt_float4_add(cross, cross);
    return gt_float4_add(gt_float4_add(v, gt_float4_mul(twice, GT_SPLAT(q, 3))),
                         gt_float4_cross(q, twice));
}

/* An affine transform, as the images of the three axes and of the origin. */
typedef struct gt_axes {
    gt_float4 x, y, z, origin;
} gt_axes;

static inline gt_float4 gt_axes_vector(const gt_axes *m, gt_float4 v) {
    return gt_float4_add(
        gt_float4_add(gt_float4_mul(m->x, GT_SPLAT(v, 0)), gt_float4_mul(m->y, GT_SPLAT(v, 1))),
        gt_float4_mul(m->z, GT_SPLAT(v, 2)));
}

static inline gt_float4 gt_axes_point(const gt_axes *m, gt_float4 p) {
    return gt_float4_add(gt_axes_vector(m, p), m->origin);
}

/* The transposed axes times a factor, with no origin: the inverse of a rotation and an even scale.
 */
static inline gt_axes gt_axes_transposed(const gt_axes *m, float factor) {
    return (gt_axes){gt_float4_scale(GT_FLOAT4(GT_X(m->x), GT_X(m->y), GT_X(m->z), 0), factor),
                     gt_float4_scale(GT_FLOAT4(GT_Y(m->x), GT_Y(m->y), GT_Y(m->z), 0), factor),
                     gt_float4_scale(GT_FLOAT4(GT_Z(m->x), GT_Z(m->y), GT_Z(m->z), 0), factor),
                     GT_FLOAT4_ZERO};
}

/* Returns the determinant. If `m` is singular it returns 0, and leaves `inverse` untouched. */
static inline float gt_axes_invert(const gt_axes *m, gt_axes *inverse) {
    gt_float4 a = gt_float4_cross(m->y, m->z);
    gt_float4 b = gt_float4_cross(m->z, m->x);
    gt_float4 c = gt_float4_cross(m->x, m->y);
    float determinant = gt_float4_dot(a, m->x);
    if (!isnormal(determinant)) return 0;
    inverse->x = gt_float4_scale(GT_FLOAT4(GT_X(a), GT_X(b), GT_X(c), 0), 1 / determinant);
    inverse->y = gt_float4_scale(GT_FLOAT4(GT_Y(a), GT_Y(b), GT_Y(c), 0), 1 / determinant);
    inverse->z = gt_float4_scale(GT_FLOAT4(GT_Z(a), GT_Z(b), GT_Z(c), 0), 1 / determinant);
    inverse->origin = gt_float4_sub(GT_FLOAT4_ZERO, gt_axes_vector(inverse, m->origin));
    return determinant;
}

static inline float gt_fmin(float a, float b) {
    return a < b ? a : b;
}

static inline float gt_fmax(float a, float b) {
    return a > b ? a : b;
}

static inline float gt_fclamp(float value, float low, float high) {
    return gt_fmin(gt_fmax(value, low), high);
}

/* How far `value` is from `from` to `to`, as a fraction in [0, 1]. */
static inline float gt_fraction_between(float value, float from, float to) {
    return gt_fclamp((value - from) / (to - from), 0, 1);
}

#endif
