/* Finds corners, gaps and halts at the seams of loops. An animator often matches a loop's last pose
 * to its first, but not their velocities, and a knee then jerks once in every lap. */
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

/* Many loops repeat a key of the root at one end, so that the body would stop dead in each lap. */
typedef struct gt_seam_halt {
    double leading, trailing; /* The seconds for which the root stands, at each end. */
    gt_vec velocity;          /* The one that it should keep meanwhile. */
} gt_seam_halt;

/* Measures the halt of a range that loops. */
gt_seam_halt gt_seam_find_halt(const gait_clip *clip, double from, double to);

/* How much of a time is spent halted. It counts from the start of a lap of `length` seconds, and
 * may be negative. */
double gt_seam_halted_seconds(const gt_seam_halt *halt, double length, double time);

#endif
