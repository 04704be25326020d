/* Motion matching. A matching node regularly searches a database (database.h) for the pose that
 * best continues the playing one along a wanted trajectory (trajectory.h), and jumps to it.
 *
 *     gait_graph_add_matching(graph, database, NULL, &matching, &error);
 *     ...
 *     gait_trajectory_set_stick(gait_character_trajectory(hero, matching), stick, &error);
 *     gait_character_tick(hero, dt, NULL, &error);
 *
 * It nests in a graph like any other node, and keeps all of its state in the character's. Its
 * events point to the database's own copies of the clips, which have the same names as the
 * originals. */
#ifndef GAIT_MATCH_H
#define GAIT_MATCH_H

#include "character.h"
#include "curve.h"
#include "database.h"
#include "trajectory.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How often a matching node searches, and how it corrects what it finds. */
typedef struct gait_matching_options {
    size_t size;     /* Set by the init function. */
    double interval; /* The seconds between searches. Default: 0.1. */
    /* The seconds over which a jump is inertialized. Zero cuts at once. Default: 0.2. */
    double blend;
    /* Scales the cost of the playing pose, so that a jump must beat it clearly. The part of a cost
     * above 1 is not scaled. Default: 0.85. */
    double favour;
    /* The search is skipped while every future point of the playing trajectory is within both
     * tolerances of the wanted one. This one is in character heights for each second ahead. Zero
     * never skips. Default: 0.03. */
    double position_tolerance;
    /* The tolerance for facing, in radians for each second ahead. Default: 0.05. */
    double facing_tolerance;
    /* How much of the query's near future comes from the playing clip instead of the input, from 0
     * to 1. The farthest point always comes from the input. Default: 0. */
    double input_blend;
    /* Error warping rotates the actor towards its trajectory. This is its highest yaw rate, in
     * radians per second. Default: pi/3 (60 degrees). */
    double warp_rate;
    /* The largest error that warping corrects, in radians. Default: GAIT_AUTO, which is 45 degrees
     * if the clips turn both left and right, and 180 degrees otherwise. */
    double warp_angle;
    /* Error warping also changes the playback rate to match the trajectory's speed, by up to this
     * factor faster or slower. Default: 1.2. */
    double warp_pace;
} gait_matching_options;

/* A picker searches once, when it becomes active, and then plays the clip that it found. */
typedef struct gait_picker_options {
    size_t size; /* Set by the init function. */
    /* If set, the picker uses distance matching to this marker (see gait_clip_find_marker). Each
     * clip offers only its pose at the wanted distance, and the chosen clip plays by distance.
     * Default: NULL. */
    const char *marker;
    double window; /* Playback starts within this many seconds of a clip's start. Default: 5. */
    double entry_weight; /* The weight of the entry direction's squared error. Default: 1. */
    double exit_weight;  /* The weight of the exit direction's squared error. Default: 1. */
    /* What the distance to the marker measures. Default: GAIT_BASIS_POSITION. */
    gait_basis basis;
    /* If zero, the directions choose the clip and the pose only breaks ties. If nonzero, the costs
     * of the directions and of the pose are added. Default: 0. */
    int sum_costs;
} gait_picker_options;

/* What gameplay asks of a picker, in the host's world space and units. */
typedef struct gait_pick {
    size_t size; /* Set by the init function. */
    /* The direction that the actor is moving in now, and the one that it should leave in.
     * Default: zero, which accepts any direction. */
    gait_dvec3 entry, exit;
    /* The distance to the marker at the end of the next tick. Default: INFINITY, which plays by
     * time. */
    double distance;
} gait_pick;

/* What a matching node or picker is playing, and the result of its last search. */
typedef struct gait_match {
    size_t size; /* Set by the init function. */
    double rate; /* The playback rate that error warping chose. */
    double cost; /* The cost of `winner`. */
    /* The database pose nearest to what is playing, or GAIT_NONE. See gait_database_pose. */
    int pose;
    int winner;               /* The pose that won the last search, or GAIT_NONE. */
    uint32_t searches, jumps; /* Running totals. Becoming active does not count as a jump. */
} gait_match;

/* Sets the defaults. */
GAIT_API void gait_matching_options_init(gait_matching_options *options, size_t size);

/* Sets the defaults. */
GAIT_API void gait_picker_options_init(gait_picker_options *options, size_t size);

/* Sets the defaults, which ask for nothing. */
GAIT_API void gait_pick_init(gait_pick *pick, size_t size);

/* Initialises a match for gait_character_match. */
GAIT_API void gait_match_init(gait_match *match, size_t size);

/* Adds a motion matching node. The database must be finished, and must outlive the graph. */
GAIT_API gait_status gait_graph_add_matching(gait_graph *graph, const gait_database *database,
                                             const gait_matching_options *options, int *node,
                                             gait_error *error);

/* A matching node's trajectory, which is part of the character's state; NULL for another node. */
GAIT_API gait_trajectory *gait_character_trajectory(gait_character *character, int node);

/* Adds a picker, which does pose matching over one or more clips, and transition matching if it is
 * given directions. It compares the features that come from a pose snapshot or from the host. The
 * functions below accept both pickers and matching nodes, unless they say otherwise. */
GAIT_API gait_status gait_graph_add_picker(gait_graph *graph, const gait_database *database,
                                           const gait_picker_options *options, int *node,
                                           gait_error *error);

/* Sets what a picker should look for, until it is set again. NULL asks for nothing. Matching nodes
 * are not accepted. */
GAIT_API gait_status gait_character_set_pick(gait_character *character, int picker,
                                             const gait_pick *pick, gait_error *error);

/* Makes the next tick search, and allows it to jump even within the playing clip. */
GAIT_API gait_status gait_character_force_search(gait_character *character, int node,
                                                 gait_error *error);

/* Restricts the node to poses with exactly these traits. Fails if no pose has them. A node starts
 * with no traits or, if every pose has some, with those of the first pose. */
GAIT_API gait_status gait_character_set_traits(gait_character *character, int node,
                                               const char *const *traits, int count,
                                               gait_error *error);

/* Sets the `count` wanted values of a feature, in the clips' units, until it is called with NULL.
 * Gameplay steers distance features and custom features with this. */
GAIT_API gait_status gait_character_set_feature(gait_character *character, int node, int feature,
                                                const double *values, int count, gait_error *error);

/* Shifts a node's balance between pose quality (0) and response (1). It starts at 0.5, which leaves
 * the database's own. The features that respond cost 2 * balance times as much, and the others
 * 2 * (1 - balance) times. */
GAIT_API gait_status gait_character_set_balance(gait_character *character, int node, double balance,
                                                gait_error *error);

/* Multiplies a feature's cost by `factor`, from 0 to 1000, until it is called again. With any
 * balance and factors the search stays exact. It slows as they move apart, and a cost that is
 * multiplied by 0 makes it compare every pose. */
GAIT_API gait_status gait_character_set_feature_weight(gait_character *character, int node,
                                                       int feature, double factor,
                                                       gait_error *error);

/* Gives a node the pose that the last tick ended in. The next tick matches bone features against it
 * instead of against the playing database pose. Velocities need two snapshots, so take one in each
 * of the two ticks before the node becomes active, or in every tick. */
GAIT_API gait_status gait_character_set_pose_snapshot(gait_character *character, int node,
                                                      const gait_pose *pose, gait_error *error);

/* Fills an initialised match with what a node plays, and how its last search went. */
GAIT_API gait_status gait_character_match(const gait_character *character, int node,
                                          gait_match *match, gait_error *error);

/* Returns what one feature of a pose cost in the node's last search. The winner's feature costs add
 * up to its total cost. */
GAIT_API double gait_character_match_cost(const gait_character *character, int node, int pose,
                                          int feature);

#ifdef __cplusplus
}
#endif

#endif
