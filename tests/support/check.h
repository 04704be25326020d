/* cmocka, and assertions for gait's types. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <gait/gait.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define PI 3.14159265358979323846
#define DEGREES(angle) ((angle) * (PI / 180))

/* Declares a test. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* The main function of a test program: RUN(CASE(first), CASE(second)) */
#define CASE(name) cmocka_unit_test(name)
#define RUN(...)                                                                                   \
    int main(void) {                                                                               \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }

/* Pass it to calls that assert_ok or assert_fails checks. */
extern gait_error failure;

#define assert_ok(status) check_status(status, GAIT_OK, "", __FILE__, __LINE__)

/* The call fails with this status, and its message holds this text. */
#define assert_fails(status, expected, text)                                                       \
    check_status(status, expected, text, __FILE__, __LINE__)

#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* A step along the ground, to 1e-4 units and radians. */
#define assert_delta(delta, x, z, degrees)                                                         \
    check_delta(delta, (gait_delta){x, 0, z, DEGREES(degrees)}, 1e-4, __FILE__, __LINE__)

#define assert_same_delta(delta, expected, tolerance)                                              \
    check_delta(delta, expected, tolerance, __FILE__, __LINE__)

void check_status(gait_status status, gait_status expected, const char *text, const char *file,
                  int line);
void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_delta(gait_delta delta, gait_delta expected, double tolerance, const char *file,
                 int line);

/* The next of a seeded series of numbers from `low` to `high`. */
double random_between(uint64_t *seed, double low, double high);

#endif
