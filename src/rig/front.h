/* The front is the axis of model space that a character faces along; facing.h finds it. Poses
 * and root motion stay in model space, so that they blend with other nodes' clips. Steering
 * turns this side of the actor to where gameplay points. */
#ifndef GT_RIG_FRONT_H
#define GT_RIG_FRONT_H

#include "core/vector.h"

/* In quarter turns of yaw from +Z. Packs store these numbers. */
typedef enum gt_front {
    GT_FRONT_PLUS_Z,
    GT_FRONT_PLUS_X,
    GT_FRONT_MINUS_Z,
    GT_FRONT_MINUS_X,
    GT_FRONTS
} gt_front;

/* These convert from a frame in which the character faces +Z to model space, and back. Both are
 * exact. */
static inline gt_vec gt_front_to_model(int front, gt_vec v) {
    for (int i = 0; i < front; i++)
        v = (gt_vec){v.z, v.y, -v.x};
    return v;
}

static inline gt_vec gt_front_from_model(int front, gt_vec v) {
    return gt_front_to_model((GT_FRONTS - front) % GT_FRONTS, v);
}

#endif
