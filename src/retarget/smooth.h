/* Fits a curve over a clip's frames to wanted values and wanted steps, by weighted least squares.
 * The normal equations are tridiagonal, so this takes linear time (the Thomas algorithm). */
#ifndef GT_RETARGET_SMOOTH_H
#define GT_RETARGET_SMOOTH_H

#include "core/vector.h"

/* One frame of the curve. Both weights are above zero. */
typedef struct gt_smooth_term {
    gt_vec value; /* The wanted value. It is replaced by the fitted one. */
    double weight;
    gt_vec step; /* The wanted change from the frame before. */
    double step_weight;
} gt_smooth_term;

/* Fits the values. The `weight` of each term is used up. */
void gt_smooth(gt_smooth_term *terms, int count);

/* Makes a fitted curve end as it starts, but turned by a yaw. The change goes where steps weigh
 * least. */
void gt_smooth_close(gt_smooth_term *terms, int count, double yaw);

#endif
