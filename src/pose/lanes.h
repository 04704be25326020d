/* Every kernel, at the width of the file that includes this. */
#ifndef GT_POSE_LANES_H
#define GT_POSE_LANES_H

#include "pose/lanes_blend.h"
#include "pose/lanes_matrices.h"

static const gt_kernels KERNELS = {sum_clips, sum_pose, normalise, over, add, matrices, skinning};

#endif
