/* Builds mirrors and mirrored clips in an arena of the caller's. src/rig finds the left and
 * right twins. */
#ifndef GT_MATCH_MIRROR_H
#define GT_MATCH_MIRROR_H

#include "pose/mirror.h"

/* Applies the caller's options (NULL for none) over the defaults, and checks them. */
gait_status gt_mirror_read_options(const gait_mirror_options *options, gait_mirror_options *chosen,
                                   gait_error *error);

/* Makes a skeleton's mirror from checked options. The mirror's own arena is left empty. */
gait_status gt_mirror_find(gt_arena *arena, const gait_skeleton *skeleton,
                           const gait_mirror_options *options, const gait_mirror **mirror,
                           gait_error *error);

/* Makes a mirror from partners and a normal that were stored, and so must be checked. */
gait_status gt_mirror_restore(gt_arena *arena, const gait_skeleton *skeleton, const int *partners,
                              gt_vec normal, const gait_mirror **mirror, gait_error *error);

/* Turns a copy of a clip's struct into its mirror image. */
gait_status gt_mirror_reflect(gt_arena *arena, const gait_mirror *mirror, gait_clip *clip,
                              gait_error *error);

#endif
