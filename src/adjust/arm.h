/* Two-bone IK for an arm. Positions and directions are in model space. */
#ifndef GT_ADJUST_ARM_H
#define GT_ADJUST_ARM_H

#include "pose/pose.h"

#include <gait/reach.h>

/* Applies the caller's options over the defaults, checks them, and fills in every joint. */
gait_status gt_arm_options_read(const gait_skeleton *skeleton, const gait_reach_options *given,
                                gait_reach_options *options, gait_error *error);

/* gait_pose_reach, for options from gt_arm_options_read and valid arguments. */
void gt_arm_reach(gait_pose *pose, const gait_reach_options *options, gt_vec target, double weight);

#endif
