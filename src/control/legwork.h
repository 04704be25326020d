/* Measures how a clip uses its legs, so that the foot lock can keep to its animator's habits. */
#ifndef GT_CONTROL_LEGWORK_H
#define GT_CONTROL_LEGWORK_H

#include <gait/controller.h>
#include <gait/legs.h>

typedef struct gt_legwork {
    /* The largest acceleration of any leg's flexion, per second squared. Warps, blends and held
     * feet should move no knee more abruptly. A loop's seam does not count, because a corner there
     * is a flaw. */
    double knee_acceleration;
    /* How far above the legs' floor a cycle or an idle stands, as clips from different sources may.
     * It is 0 if they agree, and for other roles. */
    double ground;
    /* The fraction of its travel that its planted feet account for. A capture's feet creep ahead a
     * little, and held feet would trail by as much until the hips sank. */
    double traction;
} gt_legwork;

/* `legs` may be NULL. */
gait_status gt_legwork_measure(const gait_legs *legs, const gait_part *part,
                               const gait_allocator *allocator, gt_legwork *legwork,
                               gait_error *error);

#endif
