/* Finds corners at the seams of loops. An animator often matches a loop's last pose to its first,
 * but not their velocities, and a knee then jerks once in every lap. */
#ifndef GT_CONTROL_SEAM_H
#define GT_CONTROL_SEAM_H

#include "rig/legs.h"

/* Sets the seconds on each side of a loop's seam over which to round its corner. They are 0 unless
 * a knee changes speed more sharply there than anywhere else. `legs` may be NULL. */
gait_status gt_seam_rounding(const gait_legs *legs, const gait_clip *clip,
                             const gait_allocator *allocator, double *seconds, gait_error *error);

/* Sets the seconds on each side of a loop's seam in which to crossfade, or 0 if its legs end as
 * they began. They do not in a cycle that was exported without its last frame. */
gait_status gt_seam_bridging(const gait_legs *legs, const gait_clip *clip,
                             const gait_allocator *allocator, double *seconds, gait_error *error);

#endif
