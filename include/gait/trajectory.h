/* A trajectory is where an actor has been and where gameplay wants it to go. A matching node
 * (match.h) has one; steer it whenever the wish changes:
 *
 *     gait_trajectory_set_stick(gait_character_trajectory(hero, node), stick, &error);
 *
 * The future comes from whichever was set last: a stick, a path, or the host's own waypoints. It is
 * the same at any frame rate. Points and directions are in the host's world, as a mover's are.
 * Speeds are in the clips' units, so they scale with the character. */
#ifndef GAIT_TRAJECTORY_H
#define GAIT_TRAJECTORY_H

#include "mover.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_trajectory gait_trajectory;

#define GAIT_MAX_WAYPOINTS 32
#define GAIT_MAX_PROFILES 4

/* How a stick becomes a future. */
typedef enum gait_prediction {
    GAIT_PREDICTION_SPRINGS = 0, /* velocity and facing ease towards the stick's */
    GAIT_PREDICTION_MOVEMENT = 1 /* by the model of movement.h, and a rate of turn */
} gait_prediction;

/* While the stick's length is from `from` up to `to`, it counts as 1, and these multiply the
 * options of the same names. */
typedef struct gait_input_profile {
    double from, to;
    double speed, move_response, turn_response;
} gait_input_profile;

typedef struct gait_trajectory_options {
    size_t size;
    const gait_input_profile *profiles; /* the first that fits counts; they are copied */
    double speed; /* at full stick; GAIT_AUTO: the fastest that the node's clips keep up, or 1 */
    double move_response, turn_response; /* the springs' rates, a second; 6 and 8 */
    double acceleration, braking;        /* of the movement model; GAIT_AUTO: twice the speed */
    double friction;                     /* a second; 2 */
    double turn_rate;                    /* a full turn a second */
    double speed_behind; /* multiplies the speed as the stick points behind the actor; 1 */
    gait_prediction prediction;
    int keep_facing; /* nonzero: a released stick keeps its last direction, and not the actor's */
    int profile_count;
    int unused; /* keeps the struct free of padding */
} gait_trajectory_options;

typedef struct gait_waypoint {
    double time; /* in seconds from now */
    gait_dvec3 position;
    gait_dvec3 facing; /* zero: along the way */
} gait_waypoint;

/* Sets the defaults. */
GAIT_API void gait_trajectory_options_init(gait_trajectory_options *options, size_t size);

/* Makes a trajectory that belongs to no node, with the stick released. */
GAIT_API gait_status gait_trajectory_create(const gait_trajectory_options *options,
                                            const gait_allocator *allocator,
                                            gait_trajectory **trajectory, gait_error *error);

/* Only for trajectories from gait_trajectory_create. */
GAIT_API void gait_trajectory_destroy(gait_trajectory *trajectory);

/* Changes the options, and keeps the history, the velocity and the wish. */
GAIT_API gait_status gait_trajectory_configure(gait_trajectory *trajectory,
                                               const gait_trajectory_options *options,
                                               gait_error *error);

/* The direction to go in, whose length is the share of the speed: more than 1 counts as 1. */
GAIT_API gait_status gait_trajectory_set_stick(gait_trajectory *trajectory, gait_dvec3 stick,
                                               gait_error *error);

/* Strafing: the direction to face wherever a stick or a path leads. Zero ends it. */
GAIT_API gait_status gait_trajectory_set_facing(gait_trajectory *trajectory, gait_dvec3 facing,
                                                gait_error *error);

/* A line of up to GAIT_MAX_WAYPOINTS points, to be joined near its first, followed at the options'
 * speed and stopped on at its last. */
GAIT_API gait_status gait_trajectory_set_path(gait_trajectory *trajectory, const gait_dvec3 *points,
                                              int count, gait_error *error);

/* The host's own future: up to GAIT_MAX_WAYPOINTS at rising times, which the last holds. If the
 * first lies in the past, they are the history too. */
GAIT_API gait_status gait_trajectory_set_waypoints(gait_trajectory *trajectory,
                                                   const gait_waypoint *waypoints, int count,
                                                   gait_error *error);

/* Notes where the actor is, and lets `dt` pass: call it before the actor moves. A node does so
 * itself. */
GAIT_API gait_status gait_trajectory_advance(gait_trajectory *trajectory, const gait_mover *mover,
                                             double dt, gait_error *error);

/* The step from the actor to where it should be in `seconds`, or was if they are negative (1.5 s
 * are kept). It is in gait's space and the clips' units, as a delta of root motion is. */
GAIT_API gait_delta gait_trajectory_at(const gait_trajectory *trajectory, const gait_mover *mover,
                                       double seconds);

#ifdef __cplusplus
}
#endif

#endif
