/* The foot lock node, for a node that steers the actor and so knows how to warp the legs. */
#ifndef GT_GRAPH_FOOT_LOCK_H
#define GT_GRAPH_FOOT_LOCK_H

#include "adjust/locks.h"
#include "graph/node.h"

typedef gt_path_warp gt_warp_getter(const gait_character *character, const gt_node *node);

/* Adds a foot lock that asks `get_warp` for the warp of each pose, and passes it `steering`. One
 * pass over the legs then does both the warping and the locking. */
gait_status gt_graph_add_warping_lock(gait_graph *graph, const gait_legs *legs,
                                      const gt_node *steering, gt_warp_getter *get_warp, int *node,
                                      gait_error *error);

/* A lock takes steps of its own, as after a stop. Their LIFT and PLANT events stand in for those
 * that the clips raise for that foot meanwhile. They belong to the pose, so they can be polled
 * until the next pose, and are not part of a snapshot. */

/* Whether a joint is part of a foot that is taking such a step. */
bool gt_lock_steps_joint(const gait_character *character, int joint);

bool gt_next_step_event(gait_character *character, gait_event *event);

#endif
