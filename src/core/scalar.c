/* Deterministic elementary functions. Each reduces its argument to a small range and sums a Taylor
 * series there. Long series are summed by Estrin's scheme, whose terms do not wait for each other.
 */
#include "core/scalar.h"

#include <stdint.h>
#include <string.h>

/* pi/2 and ln 2, each split in two for Cody-Waite range reduction. The high part has few enough
 * bits that its multiples are exact. */
static const double HALF_PI_HIGH = 1.57079632673412561417e+00;
static const double HALF_PI_LOW = 6.07710050650619224932e-11;
static const double LN2_HIGH = 6.93147180369123816490e-01;
static const double LN2_LOW = 1.90821492927058770002e-10;

static const double SQRT3 = 1.73205080756887729353;
static const double SQRT_HALF = 0.70710678118654752440;

/* For angles within pi/4 of zero. */
static inline gt_sincos small_sin_cos(double x) {
    double x2 = x * x;
    double x4 = x2 * x2;
    double x8 = x4 * x4;
    double sine = (1.0 / 6 - x2 * (1.0 / 120)) + (1.0 / 5040 - x2 * (1.0 / 362880)) * x4 +
                  (1.0 / 39916800 - x2 * (1.0 / 6227020800) + x4 * (1.0 / 1307674368000)) * x8;
    double cosine = (1.0 / 24 - x2 * (1.0 / 720)) + (1.0 / 40320 - x2 * (1.0 / 3628800)) * x4 +
                    (1.0 / 479001600 - x2 * (1.0 / 87178291200) + x4 * (1.0 / 20922789888000)) * x8;
    return (gt_sincos){x - x * x2 * sine, 1 - (0.5 * x2 - x4 * cosine)};
}

gt_sincos gt_sin_cos(double angle) {
    if (fabs(angle) <= GT_PI / 4) return small_sin_cos(angle);
    if (!isfinite(angle)) return (gt_sincos){NAN, NAN};
    if (fabs(angle) > 1e9) angle = fmod(angle, 2 * GT_PI);
    int64_t quarters = (int64_t)(angle * (2 / GT_PI) + (angle < 0 ? -0.5 : 0.5));
    double whole = (double)quarters;
    gt_sincos rest = small_sin_cos(angle - whole * HALF_PI_HIGH - whole * HALF_PI_LOW);
    if (quarters & 1) rest = (gt_sincos){rest.cos, -rest.sin};
    return quarters & 2 ? (gt_sincos){-rest.sin, -rest.cos} : rest;
}

/* c[0] + c[1] x + ... + c[11] x^11 */
static inline double sum_twelve_terms(const double c[12], double x) {
    double x2 = x * x;
    double x4 = x2 * x2;
    double low = (c[0] + c[1] * x) + (c[2] + c[3] * x) * x2;
    double middle = (c[4] + c[5] * x) + (c[6] + c[7] * x) * x2;
    double high = (c[8] + c[9] * x) + (c[10] + c[11] * x) * x2;
    return low + (middle + high * x4) * x4;
}

/* x + sign x^3/3 + x^5/5 + sign x^7/7 ...: atan for sign -1, atanh for +1. For |x| under 0.27. */
static inline double odd_series(double x, double sign) {
    static const double reciprocals[] = {1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,
                                         1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17,
                                         1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25};
    double step = sign * x * x;
    return x + x * step * sum_twelve_terms(reciprocals, step);
}

/* For slopes from 0 to 1. Those above 15 degrees are measured from 30 degrees. */
static double small_atan(double slope) {
    if (slope <= 2 - SQRT3) return odd_series(slope, -1);
    return GT_PI / 6 + odd_series((slope * SQRT3 - 1) / (slope + SQRT3), -1);
}

double gt_atan2(double y, double x) {
    double rise = fabs(y);
    double run = fabs(x);
    if (rise == 0 && run == 0) return 0;
    double angle = rise <= run ? small_atan(rise / run) : GT_PI / 2 - small_atan(run / rise);
    if (x < 0) angle = GT_PI - angle;
    return y < 0 ? -angle : angle;
}

double gt_acos(double cosine) {
    double x = gt_clamp(cosine, -1, 1);
    return gt_atan2(sqrt((1 - x) * (1 + x)), x);
}

/* ldexp, with no call for a power that is a normal double. */
static double times_power_of_two(double x, int exponent) {
    enum { BIAS = 1023, MANTISSA_BITS = 52 };
    if (exponent <= -BIAS || exponent > BIAS) return ldexp(x, exponent);
    uint64_t bits = (uint64_t)(exponent + BIAS) << MANTISSA_BITS;
    double power;
    memcpy(&power, &bits, sizeof power);
    return x * power;
}

double gt_exp(double x) {
    /* 1/2! to 1/13! */
    static const double reciprocals[] = {1.0 / 2,        1.0 / 6,         1.0 / 24,
                                         1.0 / 120,      1.0 / 720,       1.0 / 5040,
                                         1.0 / 40320,    1.0 / 362880,    1.0 / 3628800,
                                         1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};
    if (fabs(x) <= LN2_HIGH / 2) return 1 + (x + x * x * sum_twelve_terms(reciprocals, x));
    if (isnan(x)) return x;
    if (fabs(x) > 746) return x < 0 ? 0 : INFINITY;
    int doublings = (int)(x * (1 / LN2_HIGH) + copysign(0.5, x));
    double rest = x - doublings * LN2_HIGH - doublings * LN2_LOW;
    double sum = 1 + (rest + rest * rest * sum_twelve_terms(reciprocals, rest));
    return times_power_of_two(sum, doublings);
}

double gt_log(double x) {
    if (!(x > 0)) return x == 0 ? -INFINITY : NAN;
    if (isinf(x)) return x;
    int doublings;
    double rest = frexp(x, &doublings);
    if (rest < SQRT_HALF) {
        rest *= 2;
        doublings--;
    }
    return doublings * LN2_HIGH +
           (2 * odd_series((rest - 1) / (rest + 1), 1) + doublings * LN2_LOW);
}
