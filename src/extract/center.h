/* Where a clip stands and faces when it starts. */
#ifndef GT_EXTRACT_CENTER_H
#define GT_EXTRACT_CENTER_H

#include "extract/shape.h"

typedef struct gt_start {
    const gait_motion *taken;   /* what the source's keys hold of the motion, or NULL */
    gt_vec pivot;               /* the root's place at the first frame, in the pose without that */
    gt_vec offset;              /* how far the clip travels, as that pose sees it */
    gt_vec first_steps;         /* The same for its first moments, or zero if it starts slowly. */
    const gt_contact *contacts; /* One for each foot. */
    int contact_count;
    bool from_root, turns;
    bool is_captured; /* See gt_starts_elsewhere. */
} gt_start;

/* Whether a clip starts where its performer happened to stand, and not where its author put it
 * about the actor. `travels` says whether it has any motion. */
bool gt_starts_elsewhere(const gt_subject *subject, gt_poser *poser, bool travels);

/* The place to take away from the in-place pose. With the `center` option the pose then faces +Z
 * at the origin. Without it, a capture faces as its rig does there, and an authored clip is left as
 * it was set up to blend with its fellows. */
gait_delta gt_center_find(const gt_subject *subject, gt_poser *poser, const gt_start *start);

#endif
