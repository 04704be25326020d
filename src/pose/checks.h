/* Validation helpers for stored data, which may hold anything. */
#ifndef GT_POSE_CHECKS_H
#define GT_POSE_CHECKS_H

#include "core/affine.h"
#include "core/error.h"

#include <string.h>

#define GT_BAD_DATA(error, ...) GT_FAIL(error, GAIT_ERROR_DATA, __VA_ARGS__)

/* Whether `count` items from `first` lie within `total`. */
static inline bool gt_is_subrange(int64_t first, int64_t count, int64_t total) {
    return first >= 0 && count >= 0 && first + count <= total;
}

/* Whether `offset` starts a string that is terminated within `names`. */
static inline bool gt_is_name(const char *names, int size, int offset) {
    return gt_is_subrange(offset, 1, size) && names[size - 1] == '\0';
}

static inline bool gt_floats_finite(const float *values, int count) {
    for (int i = 0; i < count; i++)
        if (!isfinite(values[i])) return false;
    return true;
}

static inline bool gt_transform_finite(const gait_transform *transform) {
    float values[sizeof *transform / sizeof(float)];
    memcpy(values, transform, sizeof values);
    return gt_floats_finite(values, (int)(sizeof values / sizeof *values));
}

#endif
