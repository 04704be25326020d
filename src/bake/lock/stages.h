/* The stages that make a locked clip, in their order. Each is one file, and none calls another. */
#ifndef GT_BAKE_LOCK_STAGES_H
#define GT_BAKE_LOCK_STAGES_H

#include "bake/lock/clip.h"

/* steps.c: sets `steps`, with their points and clearances, and `floors` and `lengths`. */
gait_status gt_lock_find_steps(gt_lock_clip *clip, gait_error *error);

/* contacts.c: sets each step's `held` and `bears`. */
void gt_lock_find_contacts(const gt_lock_clip *clip);

/* pivots.c: sets each step's `pivot`. */
gait_status gt_lock_choose_pivots(gt_lock_clip *clip, gait_error *error);

/* shifts.c: sets each step's `shift`. */
gait_status gt_lock_plan_shifts(const gt_lock_clip *clip, int leg, gait_error *error);

/* bend.c: adds to `made` the tracks that change. There are none if no foot needs a shift. */
gait_status gt_lock_bend(gt_lock_clip *clip, gt_arena *scratch, gt_animation *made,
                         gait_error *error);

/* ease.c: changes a leg's shifts around the keys at which `harms`, which has a gt_harm for each
 * key, says that they did harm. */
gait_status gt_lock_ease(const gt_lock_clip *clip, int leg, const uint8_t *harms, gt_arena *scratch,
                         gait_error *error);

#endif
