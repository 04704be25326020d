/* Bending root motion to suit the game. A motion warp makes a clip arrive at a target, and a leash
 * keeps the actor near a capsule that gameplay moves. Each is a plain function, and a node that
 * hangs from no other. Such nodes act in the order that they were added.
 *
 *     gait_graph_add_motion_warp(graph, vaulting, &window, &warp, &error);
 *     ...
 *     gait_character_set_target(hero, warp, &ledge, &error);
 *
 * To warp strides and their direction, see leg_nodes.h. */
#ifndef GAIT_WARP_H
#define GAIT_WARP_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_warp gait_warp;

typedef struct gait_warp_options {
    size_t size;
    double from, to; /* the window, on the clip's clock and clamped to it; all of it */
    int ground;      /* nonzero, as all three are by default: reach the target along the ground */
    int height;      /* and in height */
    int facing;      /* and face as it does */
    int unused;      /* keeps the struct free of padding */
} gait_warp_options;

/* Sets the defaults. */
GAIT_API void gait_warp_options_init(gait_warp_options *options, size_t size);

/* Prepares a window of a motion, which is copied. A warp never changes, so actors can share one. */
GAIT_API gait_status gait_warp_create(const gait_motion *motion, const gait_warp_options *options,
                                      const gait_allocator *allocator, gait_warp **warp,
                                      gait_error *error);

/* Frees a warp. */
GAIT_API void gait_warp_destroy(gait_warp *warp);

/* Bends `step`, the root motion of a tick from `time` to `next`, so that the window ends on
 * `target`: gait_delta_between(actor, goal), at the tick's start. The correction is made where the
 * motion moves, so standing feet stay put; in a window with no travel it is spread evenly. Outside
 * the window, backwards, or for a target that is not finite, the step stays as it is. */
GAIT_API gait_delta gait_warp_delta(const gait_warp *warp, double time, double next,
                                    gait_delta step, gait_delta target);

/* Changes `step` as little as it takes to end within a distance and an angle of `capsule`, and at
 * its height. That is gait_delta_between(actor, where the capsule is at the tick's end). For a
 * capsule that is not finite, the step stays as it is. */
GAIT_API gait_delta gait_leash_delta(gait_delta step, gait_delta capsule, double distance,
                                     double angle);

/* Adds a node that warps the character's root motion while a player is within a window. */
GAIT_API gait_status gait_graph_add_motion_warp(gait_graph *graph, int player,
                                                const gait_warp_options *options, int *node,
                                                gait_error *error);

/* Adds a node that leashes the actor, which carries the mesh. The distance is in the clips' units,
 * so it scales with the character. */
GAIT_API gait_status gait_graph_add_leash(gait_graph *graph, double distance, double angle,
                                          int *node, gait_error *error);

/* Sets a motion warp's target, or a leash's capsule, in the world. Set it before each tick if it
 * moves. NULL drops it, and so does a warp that has arrived. */
GAIT_API gait_status gait_character_set_target(gait_character *character, int node,
                                               const gait_place *target, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
