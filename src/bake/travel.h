/* The travelling copy of an analysed animation. */
#ifndef GT_BAKE_TRAVEL_H
#define GT_BAKE_TRAVEL_H

#include "extract/analysis.h"

/* As gait_bake, but the copy is the caller's, from the scene's allocator, and `start` is put before
 * the whole performance. */
gait_status gt_bake_travel(const gait_scene *scene, const gait_analysis *analysis, gait_delta start,
                           const char *name, gt_animation *baked, gait_error *error);

#endif
