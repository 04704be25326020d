/* Checking the numbers that hosts pass. */
#ifndef GT_CORE_CHECKS_H
#define GT_CORE_CHECKS_H

#include "core/error.h"

#define GT_BAD_ARGUMENT(error, ...) GT_FAIL(error, GAIT_ERROR_ARGUMENT, __VA_ARGS__)

static inline gait_status gt_check_within(double value, double low, double high, const char *what,
                                          gait_error *error) {
    if (value >= low && value <= high) return GAIT_OK;
    return GT_BAD_ARGUMENT(error, "%s must be from %g to %g, not %g", what, low, high, value);
}

/* Returns from the calling function unless a field of some options is within its limits. */
#define GT_CHECK_FIELD(options, field, low, high, error)                                           \
    GT_TRY(gt_check_within((options)->field, low, high, #field, error))

#endif
