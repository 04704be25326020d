/* Our own functions against libm's. */
#include "support/check.h"

#include "core/scalar.h"

enum { TRIALS = 20000 };

TEST(sine_and_cosine_match_libm) {
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        double angle = random_between(&seed, -1, 1) * (i % 2 ? 7 : 1e5);
        assert_near(gt_sin_cos(angle).sin, sin(angle), 1e-15);
        assert_near(gt_sin_cos(angle).cos, cos(angle), 1e-15);
    }
    assert_true(isnan(gt_sin_cos(INFINITY).sin));
}

TEST(inverse_functions_match_libm) {
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        double x = random_between(&seed, -1, 1);
        double y = random_between(&seed, -1, 1);
        assert_near(gt_atan2(y, x), atan2(y, x), 1e-15);
        assert_near(gt_acos(x), acos(x), 1e-15);
    }
    assert_near(gt_atan2(0, 0), 0, 0);
    assert_near(gt_atan2(0, -1), PI, 0);
    assert_near(gt_acos(1.0001), 0, 0);
}

TEST(exponential_and_logarithm_match_libm) {
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        double x = random_between(&seed, -1, 1) * (i % 2 ? 2 : 600);
        assert_near(gt_exp(x) / exp(x), 1, 1e-15);
        assert_near(gt_log(exp(x)), log(exp(x)), 1e-15 * fmax(1, fabs(x)));
    }
    assert_near(gt_exp(-1e9), 0, 0);
    assert_true(isinf(gt_log(0)) && isnan(gt_log(-1)));
}

RUN(CASE(sine_and_cosine_match_libm), CASE(inverse_functions_match_libm),
    CASE(exponential_and_logarithm_match_libm))
