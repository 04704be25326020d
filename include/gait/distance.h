/* Distance matching: a node that chooses a clip's time from the distance to a marker, while
 * gameplay moves the actor. The distance comes from a tracker (tracker.h), a prediction
 * (movement.h) or the host.
 *
 *     gait_graph_add_distance(graph, stop, curve, NULL, &stopping, &error);
 *     ...
 *     gait_character_set_distance(hero, stopping, distance_left, &error);
 *     gait_character_tick(hero, dt, NULL, &error);
 *
 * When a switch or a one-shot node activates it, it starts at the time that matches its distance.
 * It plays by time while it has no distance, or one outside its curve. */
#ifndef GAIT_DISTANCE_H
#define GAIT_DISTANCE_H

#include "character.h"
#include "curve.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Which part of its curve a node follows. */
typedef enum gait_approach {
    GAIT_APPROACH_TOWARDS = 0, /* Up to the marker, as for a stop; then by time. */
    GAIT_APPROACH_AWAY = 1,    /* From the marker on, as for a start. Either sign works. */
    GAIT_APPROACH_BOTH = 2,    /* Through the marker, as for a plant or a jump. */
    GAIT_APPROACH_LOOP = 3     /* Looping. The distance is that of the next tick alone. */
} gait_approach;

/* Distances are in the curve's units. */
typedef struct gait_distance_options {
    size_t size; /* Set by the init function. */
    /* The lowest playback rate. A negative value lets the clip play backwards. Default: 0. */
    double min_rate;
    /* The highest playback rate. Default: INFINITY. */
    double max_rate;
    /* The time constant with which playback follows the matched time, in seconds. Default: 0. */
    double smoothing;
    /* Within this distance of the marker, GAIT_APPROACH_TOWARDS continues by time. Default: 0. */
    double arrival;
    /* Further than this from the marker, the node plays by time. Default: INFINITY. */
    double limit;
    /* A gait_axis_mode for each gait_axis. Default: GAIT_AUTO, which removes what the curve
     * measures from the pose, extracted or not, because the actor already makes that movement. */
    int axes[4];
    /* Which part of the curve to follow. Default: GAIT_APPROACH_TOWARDS. */
    gait_approach approach;
    /* If nonzero, the node contributes to the character's root motion: for a leash, a leg warp, or
     * a host that takes its yaw from the clip. Default: 0. */
    int root_motion;
} gait_distance_options;

/* Sets the defaults. */
GAIT_API void gait_distance_options_init(gait_distance_options *options, size_t size);

/* Adds a distance node. The curve uses the clip's times, and must outlive the graph. Without a clip
 * the node only tracks time. */
GAIT_API gait_status gait_graph_add_distance(gait_graph *graph, const gait_clip *clip,
                                             const gait_curve *curve,
                                             const gait_distance_options *options, int *node,
                                             gait_error *error);

/* Sets the distance to the marker at the end of the next tick, in the host's units or in radians.
 * It holds until it is set again, except with GAIT_APPROACH_LOOP. INFINITY makes the node play by
 * time. */
GAIT_API gait_status gait_character_set_distance(gait_character *character, int node,
                                                 double distance, gait_error *error);

/* Time matching: seeks so that normal playback reaches the marker in `seconds`, and clears the
 * node's distance. Call it after gait_character_play. */
GAIT_API gait_status gait_character_seek_marker(gait_character *character, int node, double seconds,
                                                gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
