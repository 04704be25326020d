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

#endif
