/* A model of how gameplay moves an actor, and predictions of where it will stop, plant or land.
 *
 *     body.acceleration = stick;
 *     gait_movement_step(&movement, &body, dt, &error);
 *     gait_predict_stop(&movement, &body, &stop, &error);
 *
 * gait's own model is solved in closed form, so its path is the same at any dt and its predictions
 * are exact. A host with another model passes its step function, and predictions simulate that
 * instead.
 *
 * Everything here is in the host's world and units. The defaults are for metres, with +Y up. */
#ifndef GAIT_MOVEMENT_H
#define GAIT_MOVEMENT_H

#include "math.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An actor's physical state at one moment. */
typedef struct gait_body {
    size_t size; /* Set by the init function. */
    /* The position in the world. Default: zero. */
    gait_dvec3 position;
    /* The velocity in the world, in units per second. Default: zero. */
    gait_dvec3 velocity;
    /* The acceleration that input asks for, without braking or gravity, in units per second
     * squared. Default: zero, no input. */
    gait_dvec3 acceleration;
    /* The direction that the actor faces. Default: zero, unknown, so no pivots or turns are
     * detected. */
    gait_dvec3 facing;
    /* The direction that gameplay is turning the actor to face. Default: zero, none. */
    gait_dvec3 aim;
    /* The height along `up` at which the actor would land. Default: 0. */
    double ground;
    /* Nonzero if the actor is on the ground. Default: 1. */
    int grounded;
    int unused; /* Keeps the struct free of padding. */
} gait_body;

/* The movement model. A body speeds up along its acceleration until it reaches `max_speed`. On the
 * ground, any other velocity is lost to friction and to a constant deceleration. That is `braking`
 * with no input or above `max_speed`, the acceleration when moving against the input, and the
 * larger of the two across it. In the air only gravity acts. */
typedef struct gait_movement {
    size_t size; /* Set by the init function. */
    /* The host's own model. It advances a copy of the body by `dt`, which is always `step_seconds`,
     * and must change nothing else. Of the numbers below, only `up`, `max_speed` and `step_seconds`
     * are then used. Default: NULL, gait's model. */
    void (*step)(void *context, gait_body *body, double dt);
    /* Passed to `step`. Default: NULL. */
    void *context;
    /* The world's up direction. Default: +Y. */
    gait_dvec3 up;
    /* The top ground speed, in units per second. Default: 4. */
    double max_speed;
    /* The constant deceleration, in units per second squared. Default: 8. */
    double braking;
    /* The deceleration per unit of speed, in 1/s. Default: 0. */
    double friction;
    /* The downward acceleration in the air, in units per second squared. Default: 9.81. */
    double gravity;
    /* The time step of the host's model, in seconds. Default: 1/60. */
    double step_seconds;
} gait_movement;

/* A predicted point on an actor's path. Distance and time are negative for a point in the past. */
typedef struct gait_forecast {
    /* The point, in the world. */
    gait_dvec3 position;
    /* The straight ground distance to it, or the vertical distance for an apex or a landing. */
    double distance;
    /* The seconds until the actor reaches it. */
    double seconds;
} gait_forecast;

/* Sets the defaults: a body that stands on the ground at the origin. */
GAIT_API void gait_body_init(gait_body *body, size_t size);

/* Sets the defaults. */
GAIT_API void gait_movement_init(gait_movement *movement, size_t size);

/* Advances a body by `dt` with gait's own model, and lands it if it falls to its ground height. To
 * jump, give it an upward velocity and clear `grounded`. Its facing is not changed. */
GAIT_API gait_status gait_movement_step(const gait_movement *movement, gait_body *body, double dt,
                                        gait_error *error);

/* Each prediction fails with GAIT_ERROR_NOT_FOUND, and the reason, if the event never happens. A
 * host's model is simulated for at most 60 s. */

/* Predicts where the body comes to rest if its input ends now. With friction and no braking it
 * approaches that point asymptotically, and `seconds` is INFINITY. */
GAIT_API gait_status gait_predict_stop(const gait_movement *movement, const gait_body *body,
                                       gait_forecast *forecast, gait_error *error);

/* Estimates where the body would have started from rest to reach its present speed along its
 * acceleration. */
GAIT_API gait_status gait_predict_start(const gait_movement *movement, const gait_body *body,
                                        gait_forecast *forecast, gait_error *error);

/* Predicts where the body stops moving against its acceleration and reverses. */
GAIT_API gait_status gait_predict_plant(const gait_movement *movement, const gait_body *body,
                                        gait_forecast *forecast, gait_error *error);

/* Predicts the top of a jump. That is the present position if the body is not rising. */
GAIT_API gait_status gait_predict_apex(const gait_movement *movement, const gait_body *body,
                                       gait_forecast *forecast, gait_error *error);

/* Predicts where the body lands. The distance adds up the rise and the fall until then. */
GAIT_API gait_status gait_predict_landing(const gait_movement *movement, const gait_body *body,
                                          gait_forecast *forecast, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
