/* Stride warping for callers that remember earlier poses, so that hips and knees move smoothly. */
#ifndef GT_ADJUST_WARP_H
#define GT_ADJUST_WARP_H

#include "adjust/reach.h"

typedef struct gt_stride_history {
    gt_hips *hips;
    gt_knee *knees; /* One for each leg. */
    float dt;       /* Seconds since the last pose, or GT_LONGEST_REACH_STEP if there was none. */
} gt_stride_history;

/* Does the work of gait_legs_warp_stride, for input that is known to be valid. */
void gt_warp_stride(const gait_legs *legs, double direction, double ratio,
                    gt_stride_history history, gait_pose *pose);

#endif
