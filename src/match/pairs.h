/* Finding a skeleton's two sides. */
#ifndef GT_MATCH_PAIRS_H
#define GT_MATCH_PAIRS_H

#include "pose/mirror.h"

/* Sets each joint's partner, as gait_mirror_partner gives it, and the normal of the rest pose's
 * plane. `rest` has each joint's model transform. */
gait_status gt_find_pairs(const gait_skeleton *skeleton, const gt_affine *rest,
                          const gait_mirror_options *options, gt_arena *scratch, int *partners,
                          gt_vec *normal, gait_error *error);

#endif
