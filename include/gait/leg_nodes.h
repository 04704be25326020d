/* Foot locking and leg warping for the characters of a graph. These nodes hang from no other: they
 * adjust each finished pose, in the order that they were added, so add the warp before the lock.
 *
 *     gait_graph_add_leg_warp(graph, legs, NULL, NULL, &error);
 *     gait_graph_add_foot_lock(graph, legs, &lock, &error);
 *
 * The legs must outlast the graph. What the nodes remember is in the character's history. */
#ifndef GAIT_LEG_NODES_H
#define GAIT_LEG_NODES_H

#include "lock.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_leg_warp_options {
    size_t size;
    double min_stride, max_stride; /* times the clips'; 0.5 and 1.5. Both 1: no stride warping */
    double max_yaw;                /* of the legs; 90 degrees. 0: no orientation warping */
    double smoothing;              /* the seconds over which velocities are averaged; 0.1 */
} gait_leg_warp_options;

/* Sets the defaults. */
GAIT_API void gait_leg_warp_options_init(gait_leg_warp_options *options, size_t size);

/* Adds a node that fits the strides of what plays to the speed and the direction in which the actor
 * really moves. It does nothing while the two agree, or while the clips go nowhere. */
GAIT_API gait_status gait_graph_add_leg_warp(gait_graph *graph, const gait_legs *legs,
                                             const gait_leg_warp_options *options, int *node,
                                             gait_error *error);

/* Adds a node that locks the feet that are planted in what plays. It fits them to the ground that
 * gait_character_pose_on is given. */
GAIT_API gait_status gait_graph_add_foot_lock(gait_graph *graph, const gait_legs *legs, int *node,
                                              gait_error *error);

/* A foot lock node's locks, for the gait_locks functions; NULL for another node. Their world is
 * the mover's. */
GAIT_API gait_locks *gait_character_locks(gait_character *character, int node);

#ifdef __cplusplus
}
#endif

#endif
