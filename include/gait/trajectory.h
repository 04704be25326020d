/* A trajectory is an actor's recent path and the future that gameplay wants for it. Each matching
 * node (match.h) has one. Steer it whenever the input changes:
 *
 *     gait_trajectory_set_stick(gait_character_trajectory(hero, node), stick, &error);
 *
 * The future comes from whichever was set last: a stick, a path, or the host's own waypoints. It is
 * the same at any frame rate. Points and directions are in the host's world, as a mover's are.
 * Speeds are in the clips' units, so they scale with the character.
 *
 * Paths, waypoints and the past are packed. A point is kept to 1/18,000 of its distance from the
 * one before, and to 1/4,000 of the time since. Its facing is kept to 0.04 degrees. */
#ifndef GAIT_TRAJECTORY_H
#define GAIT_TRAJECTORY_H

#include "mover.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An actor's past and wanted future positions and facings. */
typedef struct gait_trajectory gait_trajectory;

/* The most points of a trajectory's path, and the most waypoints. */
#define GAIT_MAX_WAYPOINTS 32

/* The most input profiles of one trajectory. */
#define GAIT_MAX_PROFILES 4

/* How the future is predicted from a stick. */
typedef enum gait_prediction {
    GAIT_PREDICTION_SPRINGS = 0, /* Critically damped springs on velocity and facing. */
    GAIT_PREDICTION_MOVEMENT = 1 /* The model of movement.h, with a fixed yaw rate. */
} gait_prediction;

/* Maps a range of stick deflection to one gait, such as walking or running. */
typedef struct gait_input_profile {
    /* The least stick length for which the profile applies. The stick then counts as fully
     * deflected. */
    double from;
    /* The stick length at which the profile ends. */
    double to;
    /* Scales the option `speed`. */
    double speed;
    /* Scales the option `move_response`. */
    double move_response;
    /* Scales the option `turn_response`. */
    double turn_response;
} gait_input_profile;

/* How a trajectory turns a stick or a path into a future. */
typedef struct gait_trajectory_options {
    size_t size; /* Set by the init function. */
    /* Input profiles, which are copied. The first that fits the stick applies. Default: NULL. */
    const gait_input_profile *profiles;
    /* The speed at full stick, in clip units per second. Default: GAIT_AUTO, the fastest that the
     * node's clips sustain, or 1 without a node. */
    double speed;
    /* The decay rate of the velocity spring, in 1/s. Default: 6. */
    double move_response;
    /* The decay rate of the facing spring, in 1/s. Default: 8. */
    double turn_response;
    /* The movement model's acceleration, in clip units per second squared. Default: GAIT_AUTO,
     * twice the speed. */
    double acceleration;
    /* The movement model's braking, in the same unit. Default: GAIT_AUTO, twice the speed. */
    double braking;
    /* The movement model's friction, in 1/s. Default: 2. */
    double friction;
    /* The movement model's yaw rate, in radians per second. Default: 2 pi. */
    double turn_rate;
    /* Scales the speed when the stick points behind the actor, from 0 to 1. Default: 1. */
    double speed_behind;
    /* How a stick's future is predicted. Default: GAIT_PREDICTION_SPRINGS. */
    gait_prediction prediction;
    /* If nonzero, the actor keeps turning to the stick's last direction after its release. Default:
     * 0, which keeps the actor's own facing. */
    int keep_facing;
    /* The number of profiles, up to GAIT_MAX_PROFILES. Default: 0. */
    int profile_count;
    int unused; /* Keeps the struct free of padding. */
} gait_trajectory_options;

/* Where the actor should be at one moment. */
typedef struct gait_waypoint {
    /* Seconds from now. */
    double time;
    /* The position in the world. */
    gait_dvec3 position;
    /* The direction to face, or zero to face along the path. */
    gait_dvec3 facing;
} gait_waypoint;

/* Sets the defaults. */
GAIT_API void gait_trajectory_options_init(gait_trajectory_options *options, size_t size);

/* Creates a trajectory that belongs to no node, with the stick released. */
GAIT_API gait_status gait_trajectory_create(const gait_trajectory_options *options,
                                            const gait_allocator *allocator,
                                            gait_trajectory **trajectory, gait_error *error);

/* Frees a trajectory from gait_trajectory_create. Do not pass a node's. */
GAIT_API void gait_trajectory_destroy(gait_trajectory *trajectory);

/* Changes the options, and keeps the history, the velocity and the input. */
GAIT_API gait_status gait_trajectory_configure(gait_trajectory *trajectory,
                                               const gait_trajectory_options *options,
                                               gait_error *error);

/* Sets the direction to move in. Its length, clamped to 1, is the fraction of full speed. */
GAIT_API gait_status gait_trajectory_set_stick(gait_trajectory *trajectory, gait_dvec3 stick,
                                               gait_error *error);

/* Starts strafing: the actor faces this direction wherever a stick or a path leads. Zero ends
 * it. */
GAIT_API gait_status gait_trajectory_set_facing(gait_trajectory *trajectory, gait_dvec3 facing,
                                                gait_error *error);

/* Sets a polyline of up to GAIT_MAX_WAYPOINTS points. The actor joins it near the first point,
 * follows it at the options' speed and stops on the last. */
GAIT_API gait_status gait_trajectory_set_path(gait_trajectory *trajectory, const gait_dvec3 *points,
                                              int count, gait_error *error);

/* Sets the host's own future: up to GAIT_MAX_WAYPOINTS waypoints at increasing times. The last one
 * is held. If the first lies in the past, they supply the history too. */
GAIT_API gait_status gait_trajectory_set_waypoints(gait_trajectory *trajectory,
                                                   const gait_waypoint *waypoints, int count,
                                                   gait_error *error);

/* Records the actor's transform and advances time by `dt`. Call it before the actor moves. A
 * matching node does this itself. */
GAIT_API gait_status gait_trajectory_advance(gait_trajectory *trajectory, const gait_mover *mover,
                                             double dt, gait_error *error);

/* Returns the delta from the actor to where it should be in `seconds`, or to where it was if that
 * is negative (1.5 s are kept). Like root motion, it is in gait's space and the clips' units. */
GAIT_API gait_delta gait_trajectory_at(const gait_trajectory *trajectory, const gait_mover *mover,
                                       double seconds);

#ifdef __cplusplus
}
#endif

#endif
