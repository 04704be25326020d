/* Moving an actor by root motion, with or without the host's physics.
 *
 * A mover holds an actor's place and its root motion mode. Each tick, animation feeds it a delta,
 * and physics then moves it:
 *
 *     gait_mover_feed(mover, delta, dt, &error);
 *     gait_mover_move(mover, dt, &physics, &error);
 *     if (gait_mover_mode_changed(mover)) ...
 *
 * The two may run on different clocks: deltas accumulate until physics takes them. A mover needs no
 * skeleton, clip or graph. A character (character.h) has one, and feeds it itself.
 *
 * Deltas are in gait's space. Everything else here is in the host's (see space.h). */
#ifndef GAIT_MOVER_H
#define GAIT_MOVER_H

#include "space.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_mover gait_mover;

/* What root motion does to the actor. */
typedef enum gait_mode {
    GAIT_MODE_IGNORE = 0,    /* nothing: physics moves it at the host's velocity */
    GAIT_MODE_TRANSLATE = 1, /* moves and turns it at once, through walls; physics is not asked */
    GAIT_MODE_VELOCITY = 2,  /* caps the host's velocity at the last tick's speed of animation */
    GAIT_MODE_ACCEL = 3      /* turns it, and is what physics is asked to move it by */
} gait_mode;

/* What physics is asked to do. Only gait makes one, so it may gain fields at its end. */
typedef struct gait_move_request {
    gait_place place;  /* before the move, but already turned */
    gait_dvec3 offset; /* how far the actor wants to go, in the world */
    double dt;
} gait_move_request;

/* The host's physics: it may climb, slide, fall and bump, and returns how far the actor really
 * went. It may set the mover's mode and velocity. */
typedef struct gait_physics {
    gait_dvec3 (*move)(void *context, const gait_move_request *request);
    void *context;
} gait_physics;

typedef struct gait_mover_options {
    size_t size;
    gait_space space; /* the host's; by default, gait's own */
    gait_mode mode;   /* in effect from the start; GAIT_MODE_TRANSLATE */
    /* Nonzero: each frame of the host runs physics before animation, as Unreal's does. Physics then
     * works from the frame before's root motion. */
    int physics_first;
} gait_mover_options;

/* Sets the defaults. */
GAIT_API void gait_mover_options_init(gait_mover_options *options, size_t size);

/* Makes a mover at the origin, at rest. */
GAIT_API gait_status gait_mover_create(const gait_mover_options *options,
                                       const gait_allocator *allocator, gait_mover **mover,
                                       gait_error *error);

/* Only for movers from gait_mover_create. */
GAIT_API void gait_mover_destroy(gait_mover *mover);

/* Makes a mover, such as a character's, as it would be if just created with these options. */
GAIT_API gait_status gait_mover_reset(gait_mover *mover, const gait_mover_options *options,
                                      gait_error *error);

/* Returns the mover's state and sets `size` to its length in bytes. As with a character's blocks,
 * the state holds no pointers, so a copy of it is a snapshot. */
GAIT_API const void *gait_mover_block(const gait_mover *mover, size_t *size);

/* Restores such a copy that cannot be trusted. It fails, and changes nothing, if the size is wrong
 * or any value is out of range. */
GAIT_API gait_status gait_mover_restore(gait_mover *mover, const void *snapshot, size_t size,
                                        gait_error *error);

/* Asks for a mode. The next feed announces it and still works in the old one; it takes effect in
 * the tick after that. So whenever it is set, each tick moves the actor exactly once. */
GAIT_API gait_status gait_mover_set_mode(gait_mover *mover, gait_mode mode, gait_error *error);

/* The mode that the last feed announced or kept: the one that the next tick works in. */
GAIT_API gait_mode gait_mover_mode(const gait_mover *mover);

/* Whether the last feed announced a new mode. */
GAIT_API bool gait_mover_mode_changed(const gait_mover *mover);

/* Puts the actor somewhere, or steers it. The rotation is normalised. */
GAIT_API gait_status gait_mover_set_place(gait_mover *mover, gait_place place, gait_error *error);

/* Where the actor is, in the world. */
GAIT_API gait_place gait_mover_place(const gait_mover *mover);

/* The character's size against its clips', above zero; 1 at first. Travel scales with it. */
GAIT_API gait_status gait_mover_set_scale(gait_mover *mover, double scale, gait_error *error);

/* The velocity that gameplay wants, in the world, for the ignore and velocity modes. It holds
 * until it is set again. */
GAIT_API gait_status gait_mover_set_velocity(gait_mover *mover, gait_dvec3 velocity,
                                             gait_error *error);

/* How fast the actor really went when it was last moved, in the world. */
GAIT_API gait_dvec3 gait_mover_real_velocity(const gait_mover *mover);

/* Takes a pose's model space, which is gait's, to the host's world: space, scale and place. */
GAIT_API gait_matrix gait_mover_matrix(const gait_mover *mover);

/* Animation has run for `dt` and given this delta. */
GAIT_API gait_status gait_mover_feed(gait_mover *mover, gait_delta delta, double dt,
                                     gait_error *error);

/* Runs physics for `dt`. With NULL physics nothing is in the way. Where a step of physics is
 * shorter than one of animation, it takes its share of the delta. */
GAIT_API gait_status gait_mover_move(gait_mover *mover, double dt, const gait_physics *physics,
                                     gait_error *error);

/* For physics that steps a whole world at once and cannot answer a call: in accel mode, takes the
 * root motion that has accumulated, as a scaled delta in gait's space. Taking again gives zero.
 * Report where the actor ends up with gait_mover_set_place. */
GAIT_API gait_delta gait_mover_take(gait_mover *mover);

#ifdef __cplusplus
}
#endif

#endif
