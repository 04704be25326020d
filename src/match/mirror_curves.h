/* Pairs left and right curves, for mirroring. */
#ifndef GT_MATCH_MIRROR_CURVES_H
#define GT_MATCH_MIRROR_CURVES_H

#include "pose/skeleton.h"

/* Gives each curve's twin, or the curve itself if it has none. The array is in the arena. */
gait_status gt_mirror_pair_curves(const gait_skeleton *skeleton, gt_arena *arena,
                                  const int **partners, gait_error *error);

#endif
