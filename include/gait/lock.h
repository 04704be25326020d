/* Foot locking: a planted foot holds its place on the ground, whatever the pose and the actor do.
 * It is the last thing done to a pose before its matrices are made:
 *
 *     gait_locks *locks = calloc(1, gait_locks_size(legs));
 *
 *     footing.actor = actor, footing.dt = dt;
 *     footing.planted = gait_legs_planted(legs, mix);
 *     gait_lock_feet(legs, locks, &footing, pose, &error);
 *
 * Nothing here allocates. For a character of a graph, see leg_nodes.h. */
#ifndef GAIT_LOCK_H
#define GAIT_LOCK_H

#include "character.h"
#include "legs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What one character's feet remember: gait_locks_size bytes of the host's, aligned for a double.
 * They start as zeros and hold no pointers, so a copy is a snapshot. */
typedef struct gait_locks gait_locks;

/* In place of a leg's index: each of them. */
#define GAIT_ALL_LEGS (-2)

/* What a call says of a foot. */
typedef enum gait_hold {
    GAIT_HOLD_AUTO = 0,    /* it is locked while it is planted */
    GAIT_HOLD_LOCKED = 1,  /* it is locked */
    GAIT_HOLD_RELEASED = 2 /* it is not */
} gait_hold;

/* Where a character stands as one pose is made. */
typedef struct gait_footing {
    size_t size;
    /* Fits feet and pelvis to slopes and steps, for clips made on level ground at the actor's
     * height. NULL, the default, on such ground and in the air. */
    const gait_ground *ground;
    gait_delta actor; /* its place in the world */
    double scale;     /* of the actor; 1 */
    double dt;        /* since the last pose; a negative one lets go of the locks */
    uint32_t planted; /* a bit for each leg, from the lowest */
    int unused;       /* keeps the struct free of padding */
} gait_footing;

/* A footing at the origin, with no foot planted. */
GAIT_API void gait_footing_init(gait_footing *footing, size_t size);

/* The legs that are planted at the end of a mix's tick, a bit for each: those that are in more than
 * half of what it plays, by weight. */
GAIT_API uint32_t gait_legs_planted(const gait_legs *legs, const gait_mix *mix);

/* The same for one clip, at a time that is clamped to its range. */
GAIT_API uint32_t gait_legs_planted_at(const gait_legs *legs, const gait_clip *clip, double time);

/* The bytes of one character's locks. */
GAIT_API size_t gait_locks_size(const gait_legs *legs);

/* Bends the legs of a pose so that locked feet stay where they were planted, and those that were
 * let go return smoothly. */
GAIT_API gait_status gait_lock_feet(const gait_legs *legs, gait_locks *locks,
                                    const gait_footing *footing, gait_pose *pose,
                                    gait_error *error);

/* Overrules what is planted from the next pose on, for `seconds` (INFINITY: until another call). */
GAIT_API gait_status gait_locks_hold(const gait_legs *legs, gait_locks *locks, int leg,
                                     gait_hold hold, double seconds, gait_error *error);

/* Carries a foot along with a platform that has moved from one place in the world to another. */
GAIT_API gait_status gait_locks_carry(const gait_legs *legs, gait_locks *locks, int leg,
                                      gait_place from, gait_place to, gait_error *error);

/* Forgets where the feet were, as a teleport does. What gait_locks_hold said still holds. */
GAIT_API void gait_locks_reset(gait_locks *locks);

/* The legs that were locked in the last pose, a bit for each. */
GAIT_API uint32_t gait_locks_locked(const gait_locks *locks);

#ifdef __cplusplus
}
#endif

#endif
