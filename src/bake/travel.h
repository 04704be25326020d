/* Makes the travelling copy of an analysed animation, for gait_bake and for root bone baking. */
#ifndef GT_BAKE_TRAVEL_H
#define GT_BAKE_TRAVEL_H

#include "extract/analysis.h"

/* Like gait_bake, but the caller owns the copy, which comes from the scene's allocator. The whole
 * animation is transformed by `start`. */
gait_status gt_bake_travel(const gait_scene *scene, const gait_analysis *analysis, gait_delta start,
                           const char *name, gt_animation *baked, gait_error *error);

#endif
