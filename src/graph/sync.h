/* Sync groups. A group's phase counts beats: the footfalls or markers that its players have in
 * common, or else their starts. A beat lasts the weighted mean of its duration in each player, so
 * one clip alone plays exactly as it would unsynced, however uneven its steps. */
#ifndef GT_GRAPH_SYNC_H
#define GT_GRAPH_SYNC_H

#include "graph/player.h"

/* A group's state. */
typedef struct gt_sync_phase {
    int64_t beat;
    double fraction; /* The progress to the next beat, from 0 to 1. */
} gt_sync_phase;

/* Adds a player, whose cues must exist, to the group with that node number. The player remains
 * unsynced for GAIT_NONE, for a group that syncs nothing, and if it plays a pose instead of a
 * cycle. */
gait_status gt_sync_join(const gait_graph *graph, int id, gt_player *player, gait_error *error);

/* Advances the group of `first`, whose active players must be adjacent, and sets their steps'
 * times. Returns how many there are. */
int gt_sync_advance(gt_tick *tick, const gt_active_player *first, const gt_active_player *end);

double gt_sync_playhead(const gait_character *character, const gt_player *player);

/* Sets the phase of a player's group so that the player is at a playhead. */
void gt_sync_seek(gait_character *character, const gt_player *player, double playhead);

#endif
