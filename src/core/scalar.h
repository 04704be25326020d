/* Scalar functions that give the same bits on every platform, which libm's do not. Each is accurate
 * to a few units in the last place. libgait takes from libm only what IEEE 754 defines exactly:
 * sqrt, floor, ceil, round, fabs, fmod, ldexp, frexp and the like. */
#ifndef GT_CORE_SCALAR_H
#define GT_CORE_SCALAR_H

#include <math.h>
#include <stdbool.h>

#define GT_PI 3.14159265358979323846
#define GT_DEGREE (GT_PI / 180)

typedef struct gt_sincos {
    double sin, cos;
} gt_sincos;

gt_sincos gt_sin_cos(double angle);
double gt_atan2(double y, double x);
double gt_acos(double cosine); /* Clamps to [-1, 1]. */
double gt_exp(double x);
double gt_log(double x);

static inline double gt_min(double a, double b) {
    return a < b ? a : b;
}

static inline double gt_max(double a, double b) {
    return a > b ? a : b;
}

static inline double gt_clamp(double x, double low, double high) {
    return gt_min(gt_max(x, low), high);
}

static inline int gt_imin(int a, int b) {
    return a < b ? a : b;
}

static inline int gt_imax(int a, int b) {
    return a > b ? a : b;
}

static inline double gt_lerp(double a, double b, double fraction) {
    return a + (b - a) * fraction;
}

static inline double gt_hypot(double x, double y) {
    return sqrt(x * x + y * y);
}

/* Wraps an angle into [-pi, pi). */
static inline double gt_wrap_angle(double angle) {
    return angle - 2 * GT_PI * floor(angle / (2 * GT_PI) + 0.5);
}

#endif
