/* What each root motion mode does, and when.
 *
 * Every second of animation is either driven (root motion moves the actor) or free (the host's
 * velocity does). Physics applies the host's velocity for the free share of its step only, so a
 * hand-over has no gap and no doubled step, even in the middle of a step of physics. */
#include "move/mover.h"

#include <float.h>

/* A step of physics within this share of a step of animation is as long: clocks kept in floats. */
static const double SAME_STEP = 1e-5;

static bool is_driven(gait_mode mode) {
    return mode == GAIT_MODE_TRANSLATE || mode == GAIT_MODE_ACCEL;
}

static gait_delta scaled(gait_delta delta, double scale) {
    return gt_delta_make(gt_vec_scale(gt_delta_offset(delta), scale), delta.yaw);
}

/* Up to this angle, in radians, four terms of each series are exact to a double. Nearly every
 * tick turns less, and the next must wait for the result. */
static const double SLIGHT = 0.03;

static inline gt_sincos sin_cos(double angle) {
    if (fabs(angle) > SLIGHT) return gt_sin_cos(angle);
    double xx = angle * angle, xxxx = xx * xx;
    return (gt_sincos){angle * (1 - xx * (1.0 / 6) + xxxx * (1.0 / 120 - xx * (1.0 / 5040))),
                       1 - xx * 0.5 + xxxx * (1.0 / 24 - xx * (1.0 / 720))};
}

/* One step of Newton's method keeps a heading of length 1, without a square root. */
static inline void turn(gt_quat *heading, double yaw) {
    if (yaw == 0) return;
    gt_sincos half = sin_cos(yaw / 2);
    gt_quat q = *heading;
    double fix = 1.5 - 0.5 * gt_quat_dot(q, q), sine = half.sin * fix, cosine = half.cos * fix;
    *heading = (gt_quat){q.x * cosine - q.z * sine, q.y * cosine + q.w * sine,
                         q.z * cosine + q.x * sine, q.w * cosine - q.y * sine};
}

static inline void translate(gait_mover *mover, const gait_delta *delta, double rate) {
    gt_vec offset = gt_mover_to_world(mover, (gt_vec){delta->x, delta->y, delta->z});
    mover->position = gt_vec_add(mover->position, offset);
    if (rate != 0) mover->real_velocity = gt_vec_scale(offset, rate);
    turn(&mover->heading, delta->yaw);
}

static void leave_for_physics(gait_mover *mover, const gait_delta *delta, double dt) {
    gait_mode mode = gt_mover_physics_mode(mover);
    if (mode == GAIT_MODE_ACCEL)
        mover->pending = gait_delta_then(mover->pending, scaled(*delta, mover->scale));
    *(is_driven(mode) ? &mover->driven_seconds : &mover->free_seconds) += fabs(dt);
    mover->owes_physics = true;
}

void gt_mover_feed(gait_mover *mover, const gait_delta *delta, double dt) {
    mover->active = mover->announced;
    mover->announced = mover->wanted;
    double rate = fabs(dt) >= DBL_MIN ? 1 / dt : 0;
    if (rate != 0) {
        double squared = delta->x * delta->x + delta->y * delta->y + delta->z * delta->z;
        mover->last_seconds = fabs(dt);
        mover->squared_speeds[1] = mover->squared_speeds[0];
        mover->squared_speeds[0] = (float)gt_min(squared * rate * rate, FLT_MAX);
    }
    if (gt_mover_physics_mode(mover) == GAIT_MODE_TRANSLATE)
        mover->driven_seconds += fabs(dt);
    else
        leave_for_physics(mover, delta, dt);
    if (mover->active == GAIT_MODE_TRANSLATE) translate(mover, delta, rate);
}

/* How far the host's velocity asks to go in a step of physics. */
static gt_vec free_offset(const gait_mover *mover, double dt) {
    gait_mode mode = gt_mover_physics_mode(mover);
    double fed = mover->free_seconds + mover->driven_seconds;
    double seconds = dt * (fed > 0 ? mover->free_seconds / fed : !is_driven(mode));
    if (mode == GAIT_MODE_VELOCITY) {
        double cap = fabs(gt_mover_factor(mover)) *
                     sqrt((double)mover->squared_speeds[!mover->physics_first]);
        double speed = gt_vec_length(mover->velocity);
        if (speed > cap) seconds *= cap / speed;
    }
    return gt_vec_scale(mover->velocity, seconds);
}

/* The seconds of pending motion that a step of physics leaves to the next: the rest of the last
 * feed, if that was longer. Taking it all at once would shake a body on a faster clock. */
static double seconds_left(const gait_mover *mover, double dt) {
    if (gt_mover_physics_mode(mover) != GAIT_MODE_ACCEL) return 0;
    double left = gt_min(mover->driven_seconds, mover->last_seconds) - fabs(dt);
    return left > SAME_STEP * mover->last_seconds ? left : 0;
}

gait_status gt_mover_run_physics(gait_mover *mover, double dt, const gait_physics *physics,
                                 gait_error *error) {
    double left = seconds_left(mover, dt);
    gait_delta step = mover->pending;
    if (left > 0) step = gt_delta_lerp(step, GT_DELTA_ZERO, left / mover->driven_seconds);
    gt_vec driven = gt_quat_apply(mover->heading, gt_delta_offset(step));
    gt_vec offset = gt_vec_add(gt_vec_scale(driven, mover->space.scale), free_offset(mover, dt));

    gt_quat heading = mover->heading;
    turn(&mover->heading, step.yaw);
    if (physics && physics->move)
        offset = physics->move(physics->context,
                               &(gait_move_request){gait_mover_place(mover), offset, dt});
    if (!gt_vec_finite(offset)) {
        mover->heading = heading;
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "physics gave an offset that is not finite");
    }
    mover->position = gt_vec_add(mover->position, offset);
    if (isnormal(dt)) mover->real_velocity = gt_vec_scale(offset, 1 / dt);
    mover->pending = left > 0 ? gait_delta_between(step, mover->pending) : GT_DELTA_ZERO;
    mover->driven_seconds = left;
    mover->free_seconds = 0;
    mover->owes_physics = left > 0;
    return GAIT_OK;
}

static gait_status check_step(const gait_mover *mover, double dt, gait_error *error) {
    if (!mover) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no mover");
    if (isfinite(dt)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mover: dt is %g; it must be finite", dt);
}

gait_status gait_mover_feed(gait_mover *mover, gait_delta delta, double dt, gait_error *error) {
    GT_TRY(check_step(mover, dt, error));
    if (!gt_delta_finite(delta))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mover: the delta must be finite");
    gt_mover_feed(mover, &delta, dt);
    return GAIT_OK;
}

gait_status gait_mover_move(gait_mover *mover, double dt, const gait_physics *physics,
                            gait_error *error) {
    GT_TRY(check_step(mover, dt, error));
    return gt_mover_move(mover, dt, physics, error);
}

gait_delta gait_mover_take(gait_mover *mover) {
    if (!mover) return GT_DELTA_ZERO;
    gait_delta taken = mover->pending;
    mover->pending = GT_DELTA_ZERO;
    mover->driven_seconds = mover->free_seconds = 0;
    mover->owes_physics = false;
    return taken;
}
