/* Sync groups. A group's phase counts beats: the footfalls or markers that its players share, or
 * else their starts. A beat lasts the weighted mean of what it lasts in each, so one clip alone
 * plays exactly as it would unsynced, however uneven its steps. */
#ifndef GT_GRAPH_SYNC_H
#define GT_GRAPH_SYNC_H

#include "graph/player.h"

/* Puts a player, whose cues are made, in the group of that number. It stays without one for
 * GAIT_NONE, for a group that syncs nothing, and if it plays a pose rather than a cycle. */
gait_status gt_sync_join(const gait_graph *graph, int id, gt_player *player, gait_error *error);

/* Advances the first voice's group, whose voices are side by side, and gives their steps their
 * times. Returns how many they are. */
int gt_sync_advance(gt_tick *tick, const gt_active_player *first, const gt_active_player *end);

double gt_sync_playhead(const gait_character *character, const gt_player *player);

/* Sets the phase of a player's group so that the player is at a playhead. */
void gt_sync_seek(gait_character *character, const gt_player *player, double playhead);

#endif
