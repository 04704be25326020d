/* Applies root motion to an actor, with or without the host's physics.
 *
 * A mover holds an actor's transform and its root motion mode. Each tick, animation feeds it a
 * delta, and physics then moves it:
 *
 *     gait_mover_feed(mover, delta, dt, &error);
 *     gait_mover_move(mover, dt, &physics, &error);
 *     if (gait_mover_mode_changed(mover)) ...
 *
 * The two may run at different rates: deltas accumulate until physics consumes them. A mover needs
 * no skeleton, clip or graph. Each character (character.h) has one, and feeds it automatically.
 *
 * Deltas are in gait's space. Everything else here is in the host's (see space.h). */
#ifndef GAIT_MOVER_H
#define GAIT_MOVER_H

#include "space.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An actor's transform, and the root motion that it has yet to be moved by. */
typedef struct gait_mover gait_mover;

/* What root motion does to the actor. */
typedef enum gait_mode {
    GAIT_MODE_IGNORE = 0,    /* Nothing. Physics moves it at the host's velocity. */
    GAIT_MODE_TRANSLATE = 1, /* Moves and rotates it directly, without collision. */
    GAIT_MODE_VELOCITY = 2,  /* Caps the host's velocity at the last tick's animation speed. */
    GAIT_MODE_ACCEL = 3      /* Rotates it, and asks physics to move it by the delta. */
} gait_mode;

/* A move that gait asks of physics. Only gait creates one, so it may gain fields at its end. */
typedef struct gait_move_request {
    /* The actor's position before the move, with the tick's rotation already applied. */
    gait_place place;
    /* The desired displacement, in the world. */
    gait_dvec3 offset;
    /* The length of the physics step, in seconds. */
    double dt;
} gait_move_request;

/* The host's collision and movement code. */
typedef struct gait_physics {
    /* Carries out a request, with any climbing, sliding or falling, and returns the actual
     * displacement. It may set the mover's mode and velocity. */
    gait_dvec3 (*move)(void *context, const gait_move_request *request);
    /* Passed to `move`. */
    void *context;
} gait_physics;

/* How a mover fits into the host's world and frame. */
typedef struct gait_mover_options {
    size_t size; /* Set by the init function. */
    /* The host's coordinate system. Default: gait's own. */
    gait_space space;
    /* The initial root motion mode. Default: GAIT_MODE_TRANSLATE. */
    gait_mode mode;
    /* Nonzero if the host runs physics before animation in each frame, as Unreal does. Physics then
     * uses the previous frame's root motion. Default: 0. */
    int physics_first;
} gait_mover_options;

/* Sets the defaults. */
GAIT_API void gait_mover_options_init(gait_mover_options *options, size_t size);

/* Creates a mover at the origin, at rest. */
GAIT_API gait_status gait_mover_create(const gait_mover_options *options,
                                       const gait_allocator *allocator, gait_mover **mover,
                                       gait_error *error);

/* Frees a mover from gait_mover_create. Do not pass a character's. */
GAIT_API void gait_mover_destroy(gait_mover *mover);

/* Resets a mover, such as a character's, as if it had just been created with these options. */
GAIT_API gait_status gait_mover_reset(gait_mover *mover, const gait_mover_options *options,
                                      gait_error *error);

/* Returns the mover's state and sets `size` to its length in bytes. As with a character's blocks,
 * the state holds no pointers, so a copy of it is a snapshot. */
GAIT_API const void *gait_mover_block(const gait_mover *mover, size_t *size);

/* Restores a snapshot, which need not be trusted. If the size is wrong or any value is out of
 * range, it fails and changes nothing. */
GAIT_API gait_status gait_mover_restore(gait_mover *mover, const void *snapshot, size_t size,
                                        gait_error *error);

/* Requests a mode. The next feed announces it but still works in the old mode, and it takes effect
 * one tick later. So each tick moves the actor exactly once, whenever the mode is set. */
GAIT_API gait_status gait_mover_set_mode(gait_mover *mover, gait_mode mode, gait_error *error);

/* Returns the mode that the next tick works in. */
GAIT_API gait_mode gait_mover_mode(const gait_mover *mover);

/* Whether the last feed announced a new mode. */
GAIT_API bool gait_mover_mode_changed(const gait_mover *mover);

/* Teleports or steers the actor. The rotation is normalised. */
GAIT_API gait_status gait_mover_set_place(gait_mover *mover, gait_place place, gait_error *error);

/* Returns the actor's position and rotation in the world. */
GAIT_API gait_place gait_mover_place(const gait_mover *mover);

/* Sets the character's size relative to its clips. It must be above zero, and starts as 1. Root
 * motion scales with it. */
GAIT_API gait_status gait_mover_set_scale(gait_mover *mover, double scale, gait_error *error);

/* Sets the world velocity that gameplay wants, for the ignore and velocity modes. It holds until it
 * is set again. */
GAIT_API gait_status gait_mover_set_velocity(gait_mover *mover, gait_dvec3 velocity,
                                             gait_error *error);

/* Returns the actor's actual world velocity in its last move. */
GAIT_API gait_dvec3 gait_mover_real_velocity(const gait_mover *mover);

/* Returns the matrix from a pose's model space to the host's world. It includes the space
 * conversion, the scale and the actor's transform. */
GAIT_API gait_matrix gait_mover_matrix(const gait_mover *mover);

/* Gives the mover the root motion delta of `dt` seconds of animation. */
GAIT_API gait_status gait_mover_feed(gait_mover *mover, gait_delta delta, double dt,
                                     gait_error *error);

/* Runs one physics step of `dt` seconds. With NULL physics, nothing blocks the actor. A physics
 * step that is shorter than the animation step consumes a proportional fraction of the delta. */
GAIT_API gait_status gait_mover_move(gait_mover *mover, double dt, const gait_physics *physics,
                                     gait_error *error);

/* For physics that steps a whole world at once and cannot answer a callback. In accel mode, returns
 * and clears the accumulated root motion, as a scaled delta in gait's space. Report where the actor
 * ends up with gait_mover_set_place. */
GAIT_API gait_delta gait_mover_take(gait_mover *mover);

#ifdef __cplusplus
}
#endif

#endif
