/* Adjusts root motion to suit gameplay. A motion warp makes a clip arrive at a target, and a leash
 * keeps the actor near a capsule that gameplay moves. Each exists as a plain function and as a
 * node. These nodes are not attached to the tree, and run in the order that they were added.
 *
 *     gait_graph_add_motion_warp(graph, vaulting, &window, &warp, &error);
 *     ...
 *     gait_character_set_target(hero, warp, &ledge, &error);
 *
 * For stride and orientation warping, see leg_nodes.h. */
#ifndef GAIT_WARP_H
#define GAIT_WARP_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A window of a motion, prepared for gait_warp_delta. */
typedef struct gait_warp gait_warp;

/* When a motion warp acts, and which parts of its target it reaches. */
typedef struct gait_warp_options {
    size_t size; /* Set by the init function. */
    /* The start of the warp window, in clip seconds, clamped to the clip. Default: its start. */
    double from;
    /* The end of the window. Default: the clip's end. */
    double to;
    /* If nonzero, the warp reaches the target's ground position. Default: 1. */
    int ground;
    /* If nonzero, it reaches the target's height. Default: 1. */
    int height;
    /* If nonzero, it reaches the target's yaw. Default: 1. */
    int facing;
    int unused; /* Keeps the struct free of padding. */
} gait_warp_options;

/* Sets the defaults. */
GAIT_API void gait_warp_options_init(gait_warp_options *options, size_t size);

/* Prepares a window of a motion, which is copied. A warp is read-only, so actors can share one. */
GAIT_API gait_status gait_warp_create(const gait_motion *motion, const gait_warp_options *options,
                                      const gait_allocator *allocator, gait_warp **warp,
                                      gait_error *error);

/* Frees a warp. */
GAIT_API void gait_warp_destroy(gait_warp *warp);

/* Corrects `step`, the root motion of a tick from `time` to `next`, so that the window ends on
 * `target`. That is gait_delta_between(actor, goal) at the start of the tick. The correction is
 * proportional to the motion's own movement, so planted feet do not slide; in a window with no
 * travel it is spread evenly. Outside the window, in reverse, or for a target that is not finite,
 * `step` is returned unchanged. */
GAIT_API gait_delta gait_warp_delta(const gait_warp *warp, double time, double next,
                                    gait_delta step, gait_delta target);

/* Makes the smallest change to `step` that ends it within `distance` and `angle` of `capsule`, and
 * at its height. `capsule` is gait_delta_between(actor, the capsule at the end of the tick). If
 * that is not finite, `step` is returned unchanged. */
GAIT_API gait_delta gait_leash_delta(gait_delta step, gait_delta capsule, double distance,
                                     double angle);

/* Adds a node that warps the character's root motion while a player is within a window. */
GAIT_API gait_status gait_graph_add_motion_warp(gait_graph *graph, int player,
                                                const gait_warp_options *options, int *node,
                                                gait_error *error);

/* Adds a node that leashes the actor, which carries the mesh, to a capsule. The distance is in the
 * clips' units, so it scales with the character. */
GAIT_API gait_status gait_graph_add_leash(gait_graph *graph, double distance, double angle,
                                          int *node, gait_error *error);

/* Sets a motion warp's target, or a leash's capsule, in the world. If it moves, set it before each
 * tick. NULL clears it, and a warp clears its own on arrival. */
GAIT_API gait_status gait_character_set_target(gait_character *character, int node,
                                               const gait_place *target, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
