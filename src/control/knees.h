/* Measures how sharply a clip bends its knees. The foot lock keeps to that, so that warps, blends
 * and held feet never make a knee move more abruptly than its animator did. */
#ifndef GT_CONTROL_KNEES_H
#define GT_CONTROL_KNEES_H

#include <gait/controller.h>
#include <gait/legs.h>

/* Sets the largest acceleration of any leg's flexion in a part, per second squared. A loop's seam
 * does not count, because a corner there is a flaw. `legs` may be NULL. */
gait_status gt_knees_measure(const gait_legs *legs, const gait_part *part,
                             const gait_allocator *allocator, double *acceleration,
                             gait_error *error);

#endif
