/* Moving a sampled clip's root as its step asks. */
#ifndef GT_POSE_PLACEMENT_H
#define GT_POSE_PLACEMENT_H

#include "pose/mix.h"
#include "pose/sample.h"

static inline bool gt_step_moves_root(const gt_step *step, bool pin_root) {
    return !step->clip->additive &&
           (pin_root || step->zero_root_rotation || gt_step_has_modes(step));
}

/* `groups` hold the step's clip at `time`. */
void gt_place_root(const gt_kernels *kernels, const gt_step *step, double time, bool pin_root,
                   const gt_chunk *chunk, gt_group *groups);

#endif
