/* The insides of gait_locks: no pointers and no padding, and all zeros at first. */
#ifndef GT_ADJUST_LOCKS_H
#define GT_ADJUST_LOCKS_H

#include "adjust/stance.h"

#include <gait/lock.h>

/* A foot's correction, in the character's space: `x` and `z` move its ankle, and `y` is the tangent
 * of half its twist. */
typedef gt_vec gt_correction;

typedef struct gt_lock {
    gt_vec points[GT_MAX_POINTS]; /* where a locked foot was in the last pose, in the world */
    gt_vec side;                  /* and which way it lay */
    gt_correction correction, velocity;
    double releasing; /* the seconds until the correction is gone */
    gt_vec ground;    /* what the ball stood over, in the world */
    gt_vec lean;      /* the level part of the normal that the foot lies on, in the world */
    double rise;      /* of that ground above the actor */
    double calling;   /* the seconds for which `hold` lasts */
    int32_t hold;     /* a gait_hold */
    int32_t pivot;    /* the point that it stands on */
} gt_lock;

struct gait_locks {
    gt_vec actor;      /* where it was in the last pose */
    uint32_t started;  /* 0 if there was none */
    uint32_t locked;   /* a bit for each leg */
    uint32_t grounded; /* the legs that have a `ground` */
    uint32_t fitted;   /* the legs that have a `rise` or a `lean` */
    gt_lock feet[];
};

/* One pose's locking. The world may have any up and either hand: all is worked out in the
 * character's space. */
typedef struct gt_locking {
    const gait_legs *legs;
    gait_locks *locks;
    const gait_ground *ground; /* or NULL */
    gt_affine to_world, from_world;
    double dt;
    uint32_t planted;
    bool fresh; /* nothing is known of earlier poses */
} gt_locking;

/* A point of the world in the character's space; exact however far from the origin both are. */
static inline gt_vec gt_locking_local(const gt_locking *l, gt_vec point) {
    return gt_affine_vector(&l->from_world, gt_vec_sub(point, l->to_world.origin));
}

/* gait_lock_feet, for input that is known to be good. It sets `from_world` and `fresh`. */
void gt_lock_feet(gt_locking *l, gait_pose *pose);

/* How a foot must tilt to lie on its ground, in the character's space. */
gt_quat gt_ground_tilt(const gt_locking *l, int leg);

/* Asks for the ground under a limb that is shifted and turned, and shifts it up or down to that.
 * Returns how far that ground is above the actor, in the character's space. */
double gt_ground_fit(const gt_locking *l, int leg, gt_limb *limb);

#endif
