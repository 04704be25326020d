/* Motion matching: a node that keeps jumping to the pose of a database (database.h) that best
 * continues the present one along a trajectory (trajectory.h).
 *
 *     gait_graph_add_matching(graph, database, NULL, &matching, &error);
 *     ...
 *     gait_trajectory_set_stick(gait_character_trajectory(hero, matching), stick, &error);
 *     gait_character_tick(hero, dt, NULL, &error);
 *
 * It nests like any node, and all that it remembers is in the character's state. Its events carry
 * the database's own versions of the clips, which have the same names. */
#ifndef GAIT_MATCH_H
#define GAIT_MATCH_H

#include "character.h"
#include "curve.h"
#include "database.h"
#include "trajectory.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_matching_options {
    size_t size;
    double interval; /* seconds between searches; 0.1 */
    double blend;    /* seconds over which a jump is inertialized; 0.2. Zero cuts. */
    double favour;   /* multiplies the cost of playing on, or the first 1 of it; 0.85 */
    /* A search is skipped while every point of the playing trajectory is this near the wanted one,
     * for each second ahead: in character heights (0.03), and in radians of facing (0.05). */
    double position_tolerance, facing_tolerance;
    /* From 0 (the default) to 1: how far the near future is taken from the playing clip, and not
     * from the input. The farthest point is always the input's. */
    double input_blend;
    /* Error warping turns the actor towards its trajectory, at up to `warp_rate` (60 degrees a
     * second) and for errors up to `warp_angle`. Its default, GAIT_AUTO, is 45 degrees if the clips
     * turn both ways, and otherwise 180. */
    double warp_rate, warp_angle;
    /* It also plays up to this many times faster or slower, to keep the trajectory's pace; 1.2 */
    double warp_pace;
} gait_matching_options;

/* A picker searches once, when something turns to it, and then plays that clip. */
typedef struct gait_picker_options {
    size_t size;
    /* With a marker, as gait_clip_find_marker finds it, each clip offers only its pose at the
     * wanted distance, and the one that is picked plays by distance. */
    const char *marker;
    double window; /* the seconds at the start of a clip that it may begin in; 5 */
    double entry_weight, exit_weight; /* of the squared errors of the two directions; 1 */
    gait_basis basis;
    /* Zero, the default: directions pick the clip, and the pose decides only between equals.
     * Nonzero: their costs are added. */
    int sum_costs;
} gait_picker_options;

/* What gameplay wants of a picker, in the host's world and units. */
typedef struct gait_pick {
    size_t size;
    /* The directions that the actor goes in now and is to leave in. Zero, the default: any. */
    gait_dvec3 entry, exit;
    double distance; /* to the marker at the end of the next tick; INFINITY plays by time */
} gait_pick;

/* What a node is playing, and why. */
typedef struct gait_match {
    size_t size;
    double rate; /* of play, from error warping */
    double cost; /* of the last search's winner */
    int pose;    /* the nearest to what is playing, or GAIT_NONE: see gait_database_pose */
    int winner;  /* of the last search, or GAIT_NONE */
    uint32_t searches, jumps; /* so far; being turned to is no jump */
} gait_match;

/* Sets the defaults. */
GAIT_API void gait_matching_options_init(gait_matching_options *options, size_t size);

/* Sets the defaults. */
GAIT_API void gait_picker_options_init(gait_picker_options *options, size_t size);

/* A pick that wants nothing. */
GAIT_API void gait_pick_init(gait_pick *pick, size_t size);

/* Readies a match for gait_character_match. */
GAIT_API void gait_match_init(gait_match *match, size_t size);

/* Adds a motion matching node. The database must be finished, and outlast the graph. */
GAIT_API gait_status gait_graph_add_matching(gait_graph *graph, const gait_database *database,
                                             const gait_matching_options *options, int *node,
                                             gait_error *error);

/* A matching node's trajectory, which is part of the character's state; NULL for another node. */
GAIT_API gait_trajectory *gait_character_trajectory(gait_character *character, int node);

/* Adds a picker: pose matching over one clip or several, and with directions, transition matching.
 * It compares the features that a snapshot or the host gives it. The functions below take pickers
 * and matching nodes alike. */
GAIT_API gait_status gait_graph_add_picker(gait_graph *graph, const gait_database *database,
                                           const gait_picker_options *options, int *node,
                                           gait_error *error);

/* Only for a picker. It holds until it is set again; NULL wants nothing. */
GAIT_API gait_status gait_character_set_pick(gait_character *character, int picker,
                                             const gait_pick *pick, gait_error *error);

/* Has the next tick search, and jump even within the playing clip. */
GAIT_API gait_status gait_character_force_search(gait_character *character, int node,
                                                 gait_error *error);

/* From now on plays only poses with exactly these traits. Fails if none has them. At first a node
 * asks for none; or, if every pose has some, for those of the first. */
GAIT_API gait_status gait_character_set_traits(gait_character *character, int node,
                                               const char *const *traits, int count,
                                               gait_error *error);

/* Says what a feature's `count` values should be, in the clips' units, until it is given NULL. This
 * is how distances and custom features respond. */
GAIT_API gait_status gait_character_set_feature(gait_character *character, int node, int feature,
                                                const double *values, int count, gait_error *error);

/* Shows a node the pose that the last tick ended in, for the next tick to match its bones against
 * in the place of the database's own. Velocities come from the snapshot before, so take one in each
 * of the two ticks before turning to the node, or in every tick. */
GAIT_API gait_status gait_character_set_pose_snapshot(gait_character *character, int node,
                                                      const gait_pose *pose, gait_error *error);

/* Fills an initialised match. */
GAIT_API gait_status gait_character_match(const gait_character *character, int node,
                                          gait_match *match, gait_error *error);

/* What one feature of any pose cost in the node's last search. Over all features, the winner's add
 * up to its cost. */
GAIT_API double gait_character_match_cost(const gait_character *character, int node, int pose,
                                          int feature);

#ifdef __cplusplus
}
#endif

#endif
