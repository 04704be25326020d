/* The insides of gait_locks: no pointers and no padding, and all zeros at first. The world may have
 * any up and either hand, for all is worked out in the character's space. */
#ifndef GT_ADJUST_LOCKS_H
#define GT_ADJUST_LOCKS_H

#include "adjust/stance.h"

#include <gait/lock.h>

#include <string.h>

/* A quad in memory that need not be aligned for one. */
typedef struct gt_kept {
    float parts[4];
} gt_kept;

static inline gt_quad gt_kept_get(const gt_kept *kept) {
    gt_quad quad;
    memcpy(&quad, kept, sizeof quad);
    return quad;
}

static inline void gt_kept_set(gt_kept *kept, gt_quad quad) {
    memcpy(kept, &quad, sizeof quad);
}

/* Its places and directions are along the world's axes, and places are from the actor's last. */
typedef struct gt_lock {
    gt_kept points[GT_MAX_POINTS]; /* where a locked foot was in the last pose */
    gt_kept side;                  /* and which way it lay */
    gt_kept ground;                /* what the ball stood over */
    gt_kept lean;                  /* the level part of the normal that the foot lies on */
    /* In the character's space: X and Z move the ankle, and Y is the tangent of half the twist. */
    gt_kept correction, velocity;
    double calling;  /* the seconds for which `hold` lasts */
    float releasing; /* the seconds until the correction is gone */
    float rise;      /* of `ground` above the actor, in the character's space */
    int32_t hold;    /* a gait_hold */
    int32_t pivot;   /* the point that it stands on */
} gt_lock;

struct gait_locks {
    gt_vec actor;      /* where it was in the last pose */
    uint32_t started;  /* 0 if there was none */
    uint32_t locked;   /* a bit for each leg */
    uint32_t grounded; /* the legs that have a `ground` */
    uint32_t fitted;   /* the legs that have a `rise` or a `lean` */
    gt_lock feet[];
};

/* One pose's locking. */
typedef struct gt_locking {
    const gait_legs *legs;
    gait_locks *locks;
    const gait_ground *ground; /* or NULL */
    gt_vec actor;
    gt_quat heading;
    double scale; /* from the character's space to the world; negative if that mirrors */
    double dt;
    uint32_t planted;

    /* gt_lock_feet sets the rest. */
    bool fresh;  /* nothing is known of earlier poses */
    gt_axes out; /* from the character's space to what a gt_lock keeps of this pose */
    gt_axes in;  /* from what it kept of the last */
} gt_locking;

/* gait_lock_feet, for input that is known to be good. */
void gt_lock_feet(gt_locking *l, gait_pose *pose);

/* Starts a lock's release. */
void gt_lock_release(gt_lock *lock, float seconds);

/* Takes its correction on towards zero. */
void gt_lock_fade(gt_lock *lock, float dt);

/* How a foot must tilt to lie on its ground, in the character's space. */
gt_quad gt_ground_tilt(const gt_locking *l, int leg);

/* Asks for the ground under a limb that is shifted and turned, and shifts it up or down to that.
 * Returns how far that ground is above the actor, in the character's space. */
float gt_ground_fit(const gt_locking *l, int leg, gt_limb *limb);

#endif
