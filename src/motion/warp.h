/* A window of a motion, prepared for warping. */
#ifndef GT_MOTION_WARP_H
#define GT_MOTION_WARP_H

#include "motion/distance.h"

#include <gait/warp.h>

enum { GT_BASES = GAIT_BASIS_HEIGHT + 1 };

struct gait_warp {
    gait_motion motion;
    gait_curve left[GT_BASES]; /* The distances to the window's end, by gait_basis. */
    double from, to;
    bool bends[GT_BASES];
};

/* The motion's keys must outlive the warp. */
gait_status gt_warp_make(const gait_motion *motion, const gait_warp_options *options,
                         gt_arena *arena, gait_warp *warp, gait_error *error);

#endif
