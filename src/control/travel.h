/* Decides which poses of a controller's database motion matching may play, and indexes those that
 * it may jump to. Whatever can be known in advance is settled here, so that the search's winner is
 * seldom one that must be refused. */
#ifndef GT_CONTROL_TRAVEL_H
#define GT_CONTROL_TRAVEL_H

#include "control/controller.h"

/* The seconds of a fade between matches, and the least for which a match must be able to play. */
#define GT_MATCH_FADE_SECONDS 0.25
#define GT_SHORTEST_MATCH_SECONDS 0.55

/* Sets the controller's `index` and `seconds_left`. With only loops that go straight it sets
 * neither, since the blend of the cycles plays those better. */
gait_status gt_travel_index(gait_controller *controller, gait_error *error);

/* Whether motion matching may jump to a row of the database. */
bool gt_travel_may_enter(const gait_controller *controller, int row);

#endif
