/* Makes a stand of a pose that is none, for a character whose clips all move. */
#ifndef GT_ADJUST_STANDING_H
#define GT_ADJUST_STANDING_H

#include "rig/legs.h"

/* Puts each foot flat on the ground. For a body that is `upright` it also brings the feet under the
 * hips, and straightens legs of two bones. `weight` is how far, from 0 to 1. */
void gt_make_stand(const gait_legs *legs, bool upright, float weight, gait_pose *pose);

#endif
