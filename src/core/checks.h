/* Range checks: for the numbers that hosts pass, and for snapshots, whose bytes may hold anything.
 * A NaN is within no range. */
#ifndef GT_CORE_CHECKS_H
#define GT_CORE_CHECKS_H

#include "core/affine.h"
#include "core/error.h"

#include <stddef.h>
#include <string.h>

/* The largest length, speed or time in a snapshot. It is far above real use, and its square fits a
 * float. */
#define GT_LARGEST_SAVED 1e18

static inline bool gt_in_range(double value, double low, double high) {
    return value >= low && value <= high;
}

static inline bool gt_is_index(int index, int count) {
    return index >= 0 && index < count;
}

static inline bool gt_is_moderate(double value) {
    return fabs(value) <= GT_LARGEST_SAVED;
}

static inline bool gt_is_duration(double seconds) {
    return gt_in_range(seconds, 0, GT_LARGEST_SAVED);
}

static inline bool gt_vec_is_moderate(gt_vec v) {
    return gt_is_moderate(v.x) && gt_is_moderate(v.y) && gt_is_moderate(v.z);
}

static inline bool gt_quat_is_unit(gt_quat q) {
    return fabs(gt_quat_dot(q, q) - 1) <= 1e-3;
}

/* Reading a bool that is neither 0 nor 1 is undefined, so this reads its byte. */
static inline bool gt_is_flag(const bool *flag) {
    return *(const unsigned char *)flag <= 1;
}

/* Whether `count` floats, which need not be aligned, are all within `limit` of zero. */
static inline bool gt_floats_within(const void *floats, size_t count, float limit) {
    int outside = 0;
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const char *)floats + i * sizeof value, sizeof value);
        outside |= !(fabsf(value) <= limit);
    }
    return !outside;
}

static inline bool gt_floats_are_moderate(const void *floats, size_t count) {
    return gt_floats_within(floats, count, (float)GT_LARGEST_SAVED);
}

#define GT_BAD_ARGUMENT(error, ...) GT_FAIL(error, GAIT_ERROR_ARGUMENT, __VA_ARGS__)

static inline gait_status gt_check_within(double value, double low, double high, const char *what,
                                          gait_error *error) {
    if (gt_in_range(value, low, high)) return GAIT_OK;
    return GT_BAD_ARGUMENT(error, "%s must be from %g to %g, not %g", what, low, high, value);
}

/* Returns an error from the calling function unless an option's field is within its limits. */
#define GT_CHECK_FIELD(options, field, low, high, error)                                           \
    GT_TRY(gt_check_within((options)->field, low, high, #field, error))

#endif
