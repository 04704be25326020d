/* Giving nodes new translation and rotation tracks, keyed as like the old ones as can be. The old
 * tracks stay in the animation, to be posed, until all the new ones are made. */
#ifndef GT_EXTRACT_REKEY_H
#define GT_EXTRACT_REKEY_H

#include "scene/curve.h"
#include "scene/scene.h"

typedef struct gt_rekeying {
    const gait_scene *scene;
    const gait_allocator *allocator;
    gt_animation *animation;
    double from, to;
    const double *kinks; /* rising: where the new curves may bend or jump */
    int kink_count;
    const gt_stored_motion *restore; /* whose keyings to go back to, or NULL */
    gt_stored_motion *record;        /* where to note the keyings that had to change, or NULL */
    gt_animation made;               /* the new tracks; one with no keys is to be dropped */
} gt_rekeying;

/* Keys one node. `height` is the character's, in the units of the node's parent. */
gait_status gt_rekey_node(gt_rekeying *rekeying, int node, gt_local_at *local_at, void *context,
                          double height, gait_error *error);

/* Moves the new tracks into the animation. */
gait_status gt_rekey_commit(gt_rekeying *rekeying, gait_error *error);

void gt_rekey_free(gt_rekeying *rekeying);

#endif
