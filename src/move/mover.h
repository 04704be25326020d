/* The actor and its root motion mode. It holds no pointers, and lies inside a character's state. */
#ifndef GT_MOVE_MOVER_H
#define GT_MOVE_MOVER_H

#include "core/error.h"
#include "motion/delta.h"
#include "move/space.h"

#include <gait/mover.h>

struct gait_mover {
    gt_vec position;
    gt_quat heading; /* the actor's rotation after the space's: a step needs no other conversion */
    gait_space space;
    double scale;
    gt_vec velocity, real_velocity;

    /* What animation has left for physics. */
    gait_delta pending;      /* in accel mode; scaled */
    double driven_seconds;   /* of animation in which root motion moved the actor */
    double free_seconds;     /* of animation in which the host's velocity does */
    double last_seconds;     /* the length of the last feed */
    float squared_speeds[2]; /* of the last feed and the one before, unscaled */

    /* Each a gait_mode: asked for, seen by the last feed, and that which the last feed worked in.
     */
    uint8_t wanted, announced, active;
    bool physics_first;
    bool owes_physics; /* whether a feed has left it something to do */
    uint8_t unused[3]; /* keeps the state free of padding */
};

/* The mode of the tick that the next step of physics belongs to. */
static inline gait_mode gt_mover_physics_mode(const gait_mover *mover) {
    return (gait_mode)(mover->physics_first ? mover->announced : mover->active);
}

/* Whether a mover from a snapshot, which may hold anything, is safe to use. */
bool gt_mover_is_valid(const gait_mover *mover);

/* gait_mover_feed, for arguments that are known to be good. */
void gt_mover_feed(gait_mover *mover, const gait_delta *delta, double dt);

gait_status gt_mover_run_physics(gait_mover *mover, double dt, const gait_physics *physics,
                                 gait_error *error);

/* The same of gait_mover_move. In translate mode it has work only just after a hand-over. */
static inline gait_status gt_mover_move(gait_mover *mover, double dt, const gait_physics *physics,
                                        gait_error *error) {
    if (gt_mover_physics_mode(mover) != GAIT_MODE_TRANSLATE || mover->owes_physics)
        return gt_mover_run_physics(mover, dt, physics, error);
    mover->driven_seconds = 0;
    return GAIT_OK;
}

/* The host's units in one of the clips', negative for a left-handed host. */
static inline double gt_mover_factor(const gait_mover *mover) {
    return mover->space.scale * mover->scale;
}

/* A vector of the pose's model space in the host's world, and back. */
static inline gt_vec gt_mover_to_world(const gait_mover *mover, gt_vec vector) {
    return gt_vec_scale(gt_quat_apply(mover->heading, vector), gt_mover_factor(mover));
}

static inline gt_vec gt_mover_from_world(const gait_mover *mover, gt_vec vector) {
    return gt_vec_scale(gt_quat_apply(gt_quat_inverse(mover->heading), vector),
                        1 / gt_mover_factor(mover));
}

#endif
