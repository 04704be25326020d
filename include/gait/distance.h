/* Distance matching: a node that plays a clip by the distance to a marker, while gameplay moves the
 * actor. The distance comes from a tracker (tracker.h), a prediction (movement.h) or the host.
 *
 *     gait_graph_add_distance(graph, stop, curve, NULL, &stopping, &error);
 *     ...
 *     gait_character_set_distance(hero, stopping, distance_left, &error);
 *     gait_character_tick(hero, dt, NULL, &error);
 *
 * When a switch or a shot turns to it, it begins at the time that suits its distance. It plays by
 * time while it has no distance, or one beyond its curve. */
#ifndef GAIT_DISTANCE_H
#define GAIT_DISTANCE_H

#include "character.h"
#include "curve.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Which part of its curve a node follows. */
typedef enum gait_approach {
    GAIT_APPROACH_TOWARDS = 0, /* up to the marker, as a stop does; from there it plays by time */
    GAIT_APPROACH_AWAY = 1,    /* from the marker on, as a start does; either sign will do */
    GAIT_APPROACH_BOTH = 2,    /* through the marker, as a plant or a jump does */
    GAIT_APPROACH_LOOP = 3     /* lap after lap: the distance is that of the next tick alone */
} gait_approach;

/* Distances are in the curve's units. */
typedef struct gait_distance_options {
    size_t size;
    /* Limits on the rate of play; 0 and INFINITY. A negative least lets it play backwards. */
    double min_rate, max_rate;
    double smoothing; /* the seconds by which its time trails the matched one; 0 */
    double arrival;   /* this near the marker, GAIT_APPROACH_TOWARDS plays on by time; 0 */
    double limit;     /* further than this from the marker, it plays by time; INFINITY */
    /* A gait_axis_mode for each gait_axis. With GAIT_AUTO, the default, what the curve measures is
     * kept out of the pose, whether or not it was extracted: the actor does that already. */
    int axes[4];
    gait_approach approach;
    /* Zero, the default: it adds nothing to the character's root motion. Nonzero: it does, for a
     * leash, a leg warp, or a host that takes the turn from the clip. */
    int root_motion;
} gait_distance_options;

/* Sets the defaults. */
GAIT_API void gait_distance_options_init(gait_distance_options *options, size_t size);

/* Adds a distance node. The curve is on the clip's clock, and must outlast the graph. Without a
 * clip it only keeps time. */
GAIT_API gait_status gait_graph_add_distance(gait_graph *graph, const gait_clip *clip,
                                             const gait_curve *curve,
                                             const gait_distance_options *options, int *node,
                                             gait_error *error);

/* Sets the distance to the marker at the end of the next tick, in the host's units or radians. It
 * holds until it is set again, but for a loop. INFINITY has the node play by time. */
GAIT_API gait_status gait_character_set_distance(gait_character *character, int node,
                                                 double distance, gait_error *error);

/* Time matching: puts the node where playing by time reaches its marker in `seconds`, and drops its
 * distance. Call it after gait_character_play. */
GAIT_API gait_status gait_character_seek_marker(gait_character *character, int node, double seconds,
                                                gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
