/* Foot locking and leg warping as graph nodes. They are not attached to the tree. They adjust each
 * finished pose in the order that they were added, so add the warp before the lock.
 *
 *     gait_graph_add_leg_warp(graph, legs, NULL, NULL, &error);
 *     gait_graph_add_foot_lock(graph, legs, &lock, &error);
 *
 * The legs must outlive the graph. These nodes keep their memory in the character's history
 * block. */
#ifndef GAIT_LEG_NODES_H
#define GAIT_LEG_NODES_H

#include "lock.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The limits of stride and orientation warping. */
typedef struct gait_leg_warp_options {
    size_t size; /* Set by the init function. */
    /* The smallest scale of the clips' stride length. Default: 0.5. */
    double min_stride;
    /* The largest scale. Set both to 1 to disable stride warping. Default: 1.5. */
    double max_stride;
    /* How far the legs may be rotated, in radians. 0 disables orientation warping. Default: 90
     * degrees. */
    double max_yaw;
    /* The time over which velocities are averaged, in seconds. Default: 0.1. */
    double smoothing;
} gait_leg_warp_options;

/* Sets the defaults. */
GAIT_API void gait_leg_warp_options_init(gait_leg_warp_options *options, size_t size);

/* Adds a node that warps stride length and orientation to match the actor's actual velocity. It
 * does nothing while that equals the clips' velocity, or while the clips do not travel. */
GAIT_API gait_status gait_graph_add_leg_warp(gait_graph *graph, const gait_legs *legs,
                                             const gait_leg_warp_options *options, int *node,
                                             gait_error *error);

/* Adds a node that locks the feet which the playing clips have planted. It fits them to the ground
 * that is passed to gait_character_pose_on. */
GAIT_API gait_status gait_graph_add_foot_lock(gait_graph *graph, const gait_legs *legs, int *node,
                                              gait_error *error);

/* Returns a foot lock node's locks, for the gait_locks functions, or NULL for another kind of node.
 * They use the mover's world space. */
GAIT_API gait_locks *gait_character_locks(gait_character *character, int node);

#ifdef __cplusplus
}
#endif

#endif
