/* Foot locking: a planted foot keeps its position on the ground for as long as that looks natural,
 * and then steps back to where it is animated. It is the last thing done to a pose before its
 * matrices are made:
 *
 *     gait_locks *locks = calloc(1, gait_locks_size(legs));
 *
 *     footing.actor = actor;
 *     footing.dt = dt;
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

/* The state of one character's foot locks: gait_locks_size bytes that the host allocates,
 * aligned for a double. They start as zeros and hold no pointers, so a copy is a snapshot. */
typedef struct gait_locks gait_locks;

/* Pass this as a leg's index to mean every leg. */
#define GAIT_ALL_LEGS (-2)

/* How gait_locks_hold overrules the state of a foot. */
typedef enum gait_hold {
    GAIT_HOLD_AUTO = 0,    /* The foot is locked while it is planted. */
    GAIT_HOLD_LOCKED = 1,  /* The foot is locked, and takes no steps of its own. */
    GAIT_HOLD_RELEASED = 2 /* The foot is not locked. */
} gait_hold;

/* Where a character stands, and which feet are planted, for one pose. */
typedef struct gait_footing {
    size_t size; /* Set by the init function. */
    /* Fits feet and pelvis to slopes and steps, for clips that were made on level ground at the
     * actor's height. Default: NULL, which suits level ground and the air. */
    const gait_ground *ground;
    gait_delta actor; /* The actor's position and yaw in the world. Default: the origin. */
    double scale;     /* The actor's uniform scale. Default: 1. */
    /* The seconds since the last pose. A negative value releases the locks. Default: 0. */
    double dt;
    uint32_t planted; /* The planted legs, with bit 0 for leg 0. Default: none. */
    int unused;       /* Keeps the struct free of padding. */
} gait_footing;

/* Sets the defaults. */
GAIT_API void gait_footing_init(gait_footing *footing, size_t size);

/* The legs that are planted at the end of a mix's tick, a bit for each. A leg is planted if it
 * is in more than half of the weight of the clips that step, or lifted in under a tenth of all. */
GAIT_API uint32_t gait_legs_planted(const gait_legs *legs, const gait_mix *mix);

/* The legs that are planted in one clip, a bit for each, at a time that is clamped to its range. */
GAIT_API uint32_t gait_legs_planted_at(const gait_legs *legs, const gait_clip *clip, double time);

/* The size of one character's locks, in bytes. */
GAIT_API size_t gait_locks_size(const gait_legs *legs);

/* Bends the legs of a pose so that locked feet stay where they were planted, and released feet
 * return smoothly. */
GAIT_API gait_status gait_lock_feet(const gait_legs *legs, gait_locks *locks,
                                    const gait_footing *footing, gait_pose *pose,
                                    gait_error *error);

/* Locks or releases a foot whatever is planted, from the next pose on, for `seconds`. INFINITY
 * lasts until another call. While every foot is released, ground fitting is off too. */
GAIT_API gait_status gait_locks_hold(const gait_legs *legs, gait_locks *locks, int leg,
                                     gait_hold hold, double seconds, gait_error *error);

/* Carries a foot along with a platform that has moved from one transform in the world to
 * another. */
GAIT_API gait_status gait_locks_carry(const gait_legs *legs, gait_locks *locks, int leg,
                                      gait_place from, gait_place to, gait_error *error);

/* Forgets where the feet were, as a teleport does. Calls to gait_locks_hold still apply. */
GAIT_API void gait_locks_reset(gait_locks *locks);

/* The legs that were locked in the last pose, a bit for each. */
GAIT_API uint32_t gait_locks_locked(const gait_locks *locks);

#ifdef __cplusplus
}
#endif

#endif
