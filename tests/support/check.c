/* Implements the test helpers of check.h. */
#include "support/check.h"

gait_error failure;

void check_status(gait_status status, gait_status expected, const char *text, const char *file,
                  int line) {
    if (status != expected) {
        print_error("status %d, not %d: %s\n", status, expected, status ? failure.message : "");
        _fail(file, line);
    }
    if (expected != GAIT_OK) check_contains(failure.message, text, file, line);
}

void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                int line) {
    if (fabs(value - expected) <= tolerance) return;
    print_error("%s is %.9g, not %.9g within %g\n", what, value, expected, tolerance);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part)) return;
    print_error("\"%s\" does not hold \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}

void check_delta(gait_delta delta, gait_delta expected, double tolerance, const char *file,
                 int line) {
    check_near(delta.x, expected.x, tolerance, "x", file, line);
    check_near(delta.y, expected.y, tolerance, "y", file, line);
    check_near(delta.z, expected.z, tolerance, "z", file, line);
    check_near(delta.yaw, expected.yaw, tolerance, "yaw", file, line);
}

double random_between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * ldexp((double)(*seed >> 11), -53);
}
