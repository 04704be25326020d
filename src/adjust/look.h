/* Look-at over a chain of joints, in two steps, so that a node can smooth the gaze between them.
 * Positions and directions are in model space. */
#ifndef GT_ADJUST_LOOK_H
#define GT_ADJUST_LOOK_H

#include "pose/pose.h"

#include <gait/reach.h>

/* Where a head should look, within its limits. */
typedef struct gt_gaze {
    gt_vec direction; /* A unit vector from the head. */
    double distance;  /* To the target. */
    double attention; /* Scales the weight: 1, falling to 0 for a target right behind. */
} gt_gaze;

/* Applies the caller's options over the defaults, checks them, and fills in the base. */
gait_status gt_look_options_read(const gait_skeleton *skeleton, const gait_look_options *given,
                                 gait_look_options *options, gait_error *error);

/* These two take options from gt_look_options_read. */
gt_gaze gt_look_find_gaze(const gait_pose *pose, const gait_look_options *options, gt_vec target);
void gt_look_turn(gait_pose *pose, const gait_look_options *options, gt_gaze gaze, double weight);

#endif
