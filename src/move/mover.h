/* The layout of a mover: an actor and its root motion mode. It holds no pointers, and lies inside a
 * character's state block. */
#ifndef GT_MOVE_MOVER_H
#define GT_MOVE_MOVER_H

#include "core/error.h"
#include "motion/delta.h"
#include "move/space.h"

#include <gait/mover.h>

struct gait_mover {
    gt_vec position;
    gt_quat heading; /* The actor's rotation times the space's, so a delta needs only this one. */
    gait_space space;
    double scale;
    gt_vec velocity, real_velocity;

    /* What animation has produced and physics has not yet consumed. */
    gait_delta pending;      /* Scaled root motion, in accel mode. */
    double driven_seconds;   /* Animation time in which root motion moves the actor. */
    double free_seconds;     /* Animation time in which the host's velocity moves it. */
    double last_seconds;     /* The length of the last feed. */
    float squared_speeds[2]; /* The last two feeds' unscaled speeds, squared. */

    /* Three gait_modes: the one requested, the one that the last feed announced, and the one that
     * it worked in. */
    uint8_t wanted, announced, active;
    bool physics_first;
    bool owes_physics; /* Whether a feed has left work for physics. */
    uint8_t unused[3]; /* Keeps the state free of padding. */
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

/* gait_mover_move, for valid arguments. In translate mode it has work only just after a mode
 * change. */
static inline gait_status gt_mover_move(gait_mover *mover, double dt, const gait_physics *physics,
                                        gait_error *error) {
    if (gt_mover_physics_mode(mover) != GAIT_MODE_TRANSLATE || mover->owes_physics)
        return gt_mover_run_physics(mover, dt, physics, error);
    mover->driven_seconds = 0;
    return GAIT_OK;
}

/* Returns host units per clip unit, negative for a left-handed host. */
static inline double gt_mover_factor(const gait_mover *mover) {
    return mover->space.scale * mover->scale;
}

/* These convert a vector between the pose's model space and the host's world. */
static inline gt_vec gt_mover_to_world(const gait_mover *mover, gt_vec vector) {
    return gt_vec_scale(gt_quat_apply(mover->heading, vector), gt_mover_factor(mover));
}

static inline gt_vec gt_mover_from_world(const gait_mover *mover, gt_vec vector) {
    return gt_vec_scale(gt_quat_apply(gt_quat_inverse(mover->heading), vector),
                        1 / gt_mover_factor(mover));
}

#endif
