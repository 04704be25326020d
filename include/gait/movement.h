/* How gameplay moves an actor, and where that will take it.
 *
 *     body.acceleration = stick;
 *     gait_movement_step(&movement, &body, dt, &error);
 *     gait_predict_stop(&movement, &body, &stop, &error);
 *
 * gait's own model is solved in closed form, so its path is the same at any dt and its predictions
 * are exact. A host with another model passes its step, and predictions run that instead.
 *
 * Everything here is in the host's world and units. The defaults are for metres, with +Y up. */
#ifndef GAIT_MOVEMENT_H
#define GAIT_MOVEMENT_H

#include "math.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An actor at one moment. */
typedef struct gait_body {
    size_t size;
    gait_dvec3 position, velocity;
    gait_dvec3 acceleration; /* what the input asks for, without braking or gravity; zero: none */
    gait_dvec3 facing;       /* zero, the default: unknown, so there are no pivots or turns */
    gait_dvec3 aim;          /* the facing that gameplay is turning it to, or zero */
    double ground;           /* the height along `up` that it would land at; 0 */
    int grounded;            /* nonzero, the default: it is on the ground */
    int unused;              /* keeps the struct free of padding */
} gait_body;

/* Along its acceleration a body gains speed up to `max_speed`. Any other velocity on the ground is
 * lost to friction, and to a steady deceleration: the braking if there is no input or too much
 * speed, the acceleration against the input, and the larger of the two across it. In the air only
 * gravity acts. */
typedef struct gait_movement {
    size_t size;
    /* The host's own model, or NULL. It moves a copy of the body on by `dt`, which is always
     * `step_seconds`, and must change nothing else. Of the numbers below, only `up`, `max_speed`
     * and `step_seconds` then count. */
    void (*step)(void *context, gait_body *body, double dt);
    void *context;
    gait_dvec3 up;
    double max_speed;    /* 4 */
    double braking;      /* 8 */
    double friction;     /* the deceleration for each unit of speed; 0 */
    double gravity;      /* 9.81 */
    double step_seconds; /* 1/60 */
} gait_movement;

/* A point of an actor's way. Distance and seconds are negative if it is behind. */
typedef struct gait_forecast {
    gait_dvec3 position;
    double distance; /* straight along the ground; in height for an apex or a landing */
    double seconds;
} gait_forecast;

/* A body that stands on the ground at the origin. */
GAIT_API void gait_body_init(gait_body *body, size_t size);

/* Sets the defaults. */
GAIT_API void gait_movement_init(gait_movement *movement, size_t size);

/* Moves a body on by `dt` with gait's own model, and lands it if it comes down to its ground. To
 * jump, give it an upward velocity and clear `grounded`. Its facing is left alone. */
GAIT_API gait_status gait_movement_step(const gait_movement *movement, gait_body *body, double dt,
                                        gait_error *error);

/* Each prediction fails with GAIT_ERROR_NOT_FOUND, and the reason, if the thing never happens. A
 * host's model is run for at most 60 s. */

/* Where the body comes to rest if its input ends now. With friction and no braking it only ever
 * nears that point, and the seconds are INFINITY. */
GAIT_API gait_status gait_predict_stop(const gait_movement *movement, const gait_body *body,
                                       gait_forecast *forecast, gait_error *error);

/* Where it would have set off from rest, to have its present speed along its acceleration. */
GAIT_API gait_status gait_predict_start(const gait_movement *movement, const gait_body *body,
                                        gait_forecast *forecast, gait_error *error);

/* Where it ceases to move against its acceleration. */
GAIT_API gait_status gait_predict_plant(const gait_movement *movement, const gait_body *body,
                                        gait_forecast *forecast, gait_error *error);

/* Where it ceases to rise: where it is, if it is not rising. */
GAIT_API gait_status gait_predict_apex(const gait_movement *movement, const gait_body *body,
                                       gait_forecast *forecast, gait_error *error);

/* Where it comes down to its ground. The distance is all the rising and falling until then. */
GAIT_API gait_status gait_predict_landing(const gait_movement *movement, const gait_body *body,
                                          gait_forecast *forecast, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
