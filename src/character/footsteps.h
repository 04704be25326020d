/* Footsteps: one PLANT and one LIFT for each step that the character takes, however many clips
 * play. The clip that does most of the stepping leads, and only its footfalls raise events. */
#ifndef GT_CHARACTER_FOOTSTEPS_H
#define GT_CHARACTER_FOOTSTEPS_H

#include "graph/instance.h"

/* Finds the span of the last tick that leads the feet. The spans must be complete. */
gt_step_leader gt_footsteps_leader(const gait_character *character);

/* Follows the feet in a graph whose nodes jump by themselves, as motion matching does, so that a
 * plant is neither skipped nor repeated. Call it once each tick has chosen. */
void gt_footsteps_track(gait_character *character);

/* Returns the world position of a foot's contact point, `seconds` into the last tick. */
gt_vec gt_footsteps_position(const gait_character *character, const gait_clip *clip, int joint,
                             double seconds);

#endif
