/* A weighted first-order Whittaker smoother for evenly spaced samples. It takes linear time. */
#ifndef GT_FEET_SMOOTHER_H
#define GT_FEET_SMOOTHER_H

#include "core/error.h"
#include "core/memory.h"
#include "core/vector.h"

typedef struct gt_smoother {
    gt_vec *values;    /* The input, which is replaced by the result. */
    double *weights;   /* One for each value: at most about 1, and 0 where the value is unknown. */
    double *stiffness; /* The cost of a difference between each value and the next. */
    double *held, *seam; /* Working memory. */
    int count;
    bool cyclic; /* The first value follows the last. */
} gt_smoother;

gait_status gt_smoother_init(gt_smoother *smoother, gt_arena *arena, int count, bool cyclic,
                             gait_error *error);

/* Sets every stiffness so that a value of weight 1 spreads over about this many samples. */
void gt_smoother_span(gt_smoother *smoother, double samples);

/* Replaces the values u with the v that minimizes the sum of weight[i] |v[i] - u[i]|^2 +
 * stiffness[i] |v[i + 1] - v[i]|^2. That keeps their weighted sum, and bridges gaps with
 * straight lines. */
void gt_smoother_run(gt_smoother *smoother);

/* Smooths with equal weights, over about this many samples. */
void gt_smoother_even(gt_smoother *smoother, double samples);

#endif
