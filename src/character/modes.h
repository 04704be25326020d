/* Hands the actor over between root motion modes, as the states of machines ask. */
#ifndef GT_CHARACTER_MODES_H
#define GT_CHARACTER_MODES_H

#include "graph/instance.h"

/* Notes a change of mode, if the current states want one. `so_far` is the tick's root motion up to
 * now. */
void gt_modes_follow_states(gait_character *character, gait_delta so_far);

/* Feeds the mover a tick that has such changes, each part in its own mode. `unadjusted` is the
 * tick's root motion before warps and leashes. */
void gt_modes_feed(gait_character *character, gait_delta unadjusted);

#endif
