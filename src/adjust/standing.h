/* Puts feet on the character's own floor, in poses that were not made to stand there. */
#ifndef GT_ADJUST_STANDING_H
#define GT_ADJUST_STANDING_H

#include "rig/legs.h"

/* Makes a stand of a stride: puts each foot flat on the ground. For a body that is `upright` it
 * also brings the feet under the hips, and straightens legs of two bones. `weight` is how far, from
 * 0 to 1. */
void gt_make_stand(const gait_legs *legs, bool upright, float weight, gait_pose *pose);

/* Bends each leg whose foot is below the ground that the clips stand on, until it is not. */
void gt_lift_feet_to_floor(const gait_legs *legs, gait_pose *pose);

#endif
