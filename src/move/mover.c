/* The mover: its settings and snapshots, then the root motion modes that move it. */
#include "move/mover.h"
#include "core/checks.h"
#include "core/memory.h"
#include "core/sized.h"

#include <float.h>
#include <string.h>

GT_NO_TAIL_PADDING(gait_mover_options, physics_first);

static const gait_mover_options MOVER_DEFAULTS = {.space = {{0, 0, 0, 1}, 1},
                                                  .mode = GAIT_MODE_TRANSLATE};

/* What getters read in place of a NULL mover. */
static const gait_mover MOVER_AT_ORIGIN = {.heading = {0, 0, 0, 1},
                                           .space = {{0, 0, 0, 1}, 1},
                                           .scale = 1,
                                           .announced = GAIT_MODE_TRANSLATE,
                                           .active = GAIT_MODE_TRANSLATE};

/* The allocation behind gait_mover_create. */
typedef struct owned_mover {
    gait_mover mover;
    gait_allocator allocator;
} owned_mover;

void gait_mover_options_init(gait_mover_options *options, size_t size) {
    gt_sized_init(options, size, &MOVER_DEFAULTS, sizeof MOVER_DEFAULTS);
}

static gait_status check_mover_mode(gait_mode mode, gait_error *error) {
    if ((unsigned)mode <= GAIT_MODE_ACCEL) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a root motion mode", (int)mode);
}

static gait_status no_mover(gait_error *error) {
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no mover");
}

gait_status gait_mover_reset(gait_mover *mover, const gait_mover_options *options,
                             gait_error *error) {
    if (!mover) return no_mover(error);
    gait_mover_options chosen = MOVER_DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_mover_options", error));
    GT_TRY(check_mover_mode(chosen.mode, error));
    gt_quat rotation = gt_quat_from_doubles(chosen.space.rotation);
    if (!gt_quat_usable(rotation) || !isnormal(chosen.space.scale))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mover: make its space with gait_space_make");
    memset(mover, 0, sizeof *mover);
    mover->heading = gt_quat_unit(rotation);
    mover->space = (gait_space){gt_quat_doubles(mover->heading), chosen.space.scale};
    mover->scale = 1;
    mover->active = (uint8_t)chosen.mode;
    mover->announced = mover->active;
    mover->wanted = mover->announced;
    mover->physics_first = chosen.physics_first != 0;
    return GAIT_OK;
}

gait_status gait_mover_create(const gait_mover_options *options, const gait_allocator *allocator,
                              gait_mover **mover, gait_error *error) {
    if (!mover) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no output pointer for the mover");
    *mover = NULL;
    owned_mover made = {.allocator = gt_allocator(allocator)};
    GT_TRY(gait_mover_reset(&made.mover, options, error));
    *mover = gt_copy(&made.allocator, &made, 1, sizeof made);
    return *mover ? GAIT_OK : GT_NO_MEMORY(error);
}

void gait_mover_destroy(gait_mover *mover) {
    if (mover) gt_free(&((owned_mover *)mover)->allocator, mover);
}

const void *gait_mover_block(const gait_mover *mover, size_t *size) {
    if (size) *size = mover ? sizeof(gait_mover) : 0;
    return mover;
}

static bool is_valid_mover_scale(double scale) {
    return gt_in_range(scale, 1 / GT_LARGEST_SAVED, GT_LARGEST_SAVED);
}

/* The actual velocity need only be finite, because over a very short tick it may be any size. */
bool gt_mover_is_valid(const gait_mover *mover) {
    return gt_vec_is_moderate(mover->position) && gt_quat_is_unit(mover->heading) &&
           gt_quat_is_unit(gt_quat_from_doubles(mover->space.rotation)) &&
           is_valid_mover_scale(fabs(mover->space.scale)) && is_valid_mover_scale(mover->scale) &&
           is_valid_mover_scale(fabs(gt_mover_factor(mover))) &&
           gt_vec_is_moderate(mover->velocity) && gt_vec_finite(mover->real_velocity) &&
           gt_vec_is_moderate(gt_delta_offset(mover->pending)) &&
           gt_is_moderate(mover->pending.yaw) && gt_is_duration(mover->driven_seconds) &&
           gt_is_duration(mover->free_seconds) && gt_is_duration(mover->last_seconds) &&
           gt_in_range(mover->squared_speeds[0], 0, FLT_MAX) &&
           gt_in_range(mover->squared_speeds[1], 0, FLT_MAX) && mover->wanted <= GAIT_MODE_ACCEL &&
           mover->announced <= GAIT_MODE_ACCEL && mover->active <= GAIT_MODE_ACCEL &&
           gt_is_flag(&mover->physics_first) && gt_is_flag(&mover->owes_physics);
}

gait_status gait_mover_restore(gait_mover *mover, const void *snapshot, size_t size,
                               gait_error *error) {
    if (!mover || !snapshot || size != sizeof *mover)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a mover and a snapshot of %zu bytes are needed",
                       sizeof *mover);
    gait_mover saved;
    memcpy(&saved, snapshot, size);
    if (!gt_mover_is_valid(&saved))
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "the mover's snapshot is damaged: a value is out of range");
    *mover = saved;
    return GAIT_OK;
}

gait_status gait_mover_set_mode(gait_mover *mover, gait_mode mode, gait_error *error) {
    if (!mover) return no_mover(error);
    GT_TRY(check_mover_mode(mode, error));
    mover->wanted = (uint8_t)mode;
    return GAIT_OK;
}

gait_mode gait_mover_mode(const gait_mover *mover) {
    return (gait_mode)(mover ? mover : &MOVER_AT_ORIGIN)->announced;
}

bool gait_mover_mode_changed(const gait_mover *mover) {
    return mover && mover->announced != mover->active;
}

gait_status gait_mover_set_place(gait_mover *mover, gait_place place, gait_error *error) {
    if (!mover) return no_mover(error);
    gt_quat rotation = gt_quat_from_doubles(place.rotation);
    if (!gt_vec_finite(place.position) || !gt_quat_usable(rotation))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "mover: a place must be finite, and its rotation not zero");
    mover->position = place.position;
    mover->heading =
        gt_quat_mul(gt_quat_unit(rotation), gt_quat_from_doubles(mover->space.rotation));
    return GAIT_OK;
}

gait_place gait_mover_place(const gait_mover *mover) {
    if (!mover) mover = &MOVER_AT_ORIGIN;
    gt_quat back = gt_quat_inverse(gt_quat_from_doubles(mover->space.rotation));
    return (gait_place){mover->position, gt_quat_doubles(gt_quat_mul(mover->heading, back))};
}

gait_status gait_mover_set_scale(gait_mover *mover, double scale, gait_error *error) {
    if (!mover) return no_mover(error);
    if (!isnormal(scale * mover->space.scale) || scale < 0)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mover: the scale is %g; it must be above zero",
                       scale);
    mover->scale = scale;
    return GAIT_OK;
}

gait_status gait_mover_set_velocity(gait_mover *mover, gait_dvec3 velocity, gait_error *error) {
    if (!mover) return no_mover(error);
    if (!isfinite(gt_vec_length(velocity)))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mover: the velocity must be finite");
    mover->velocity = velocity;
    return GAIT_OK;
}

gait_dvec3 gait_mover_real_velocity(const gait_mover *mover) {
    return (mover ? mover : &MOVER_AT_ORIGIN)->real_velocity;
}

gait_matrix gait_mover_matrix(const gait_mover *mover) {
    if (!mover) mover = &MOVER_AT_ORIGIN;
    gt_affine matrix = gt_affine_uniform(mover->heading, gt_mover_factor(mover), mover->position);
    return gt_affine_floats(&matrix);
}

/* The root motion modes.
 *
 * Every second of animation is either driven (root motion moves the actor) or free (the host's
 * velocity does). Physics applies the host's velocity only for the free fraction of its step, so a
 * change of mode neither skips nor doubles any movement, even in the middle of a physics step. */

/* Physics and animation steps within this fraction of each other are equal, since hosts keep time
 * in floats. */
static const double SAME_STEP_TOLERANCE = 1e-5;

static bool mode_uses_root_motion(gait_mode mode) {
    return mode == GAIT_MODE_TRANSLATE || mode == GAIT_MODE_ACCEL;
}

static gait_delta scale_delta_offset(gait_delta delta, double scale) {
    return gt_delta_make(gt_vec_scale(gt_delta_offset(delta), scale), delta.yaw);
}

/* Up to this angle, in radians, four terms of each series are exact to double precision. Nearly
 * every tick yaws less, and the result is on the critical path of the next. */
static const double SMALL_HALF_YAW = 0.03;

static inline gt_sincos tick_sin_cos(double angle) {
    if (fabs(angle) > SMALL_HALF_YAW) return gt_sin_cos(angle);
    double xx = angle * angle;
    double xxxx = xx * xx;
    return (gt_sincos){angle * (1 - xx * (1.0 / 6) + xxxx * (1.0 / 120 - xx * (1.0 / 5040))),
                       1 - xx * 0.5 + xxxx * (1.0 / 24 - xx * (1.0 / 720))};
}

/* Rotates the heading about its own up axis. One Newton step keeps it normalised without a square
 * root. */
static inline void yaw_heading(gt_quat *heading, double yaw) {
    if (yaw == 0) return;
    gt_sincos half = tick_sin_cos(yaw / 2);
    gt_quat q = *heading;
    double fix = 1.5 - 0.5 * gt_quat_dot(q, q);
    double sine = half.sin * fix;
    double cosine = half.cos * fix;
    *heading = (gt_quat){q.x * cosine - q.z * sine, q.y * cosine + q.w * sine,
                         q.z * cosine + q.x * sine, q.w * cosine - q.y * sine};
}

static inline void translate_actor(gait_mover *mover, const gait_delta *delta, double rate) {
    gt_vec offset = gt_mover_to_world(mover, (gt_vec){delta->x, delta->y, delta->z});
    mover->position = gt_vec_add(mover->position, offset);
    if (rate != 0) mover->real_velocity = gt_vec_scale(offset, rate);
    yaw_heading(&mover->heading, delta->yaw);
}

static void leave_for_physics(gait_mover *mover, const gait_delta *delta, double dt) {
    gait_mode mode = gt_mover_physics_mode(mover);
    if (mode == GAIT_MODE_ACCEL)
        mover->pending = gait_delta_then(mover->pending, scale_delta_offset(*delta, mover->scale));
    *(mode_uses_root_motion(mode) ? &mover->driven_seconds : &mover->free_seconds) += fabs(dt);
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
    if (mover->active == GAIT_MODE_TRANSLATE) translate_actor(mover, delta, rate);
}

/* Returns the displacement that the host's velocity asks for in one physics step. */
static gt_vec host_velocity_offset(const gait_mover *mover, double dt) {
    gait_mode mode = gt_mover_physics_mode(mover);
    double fed = mover->free_seconds + mover->driven_seconds;
    double seconds = dt * (fed > 0 ? mover->free_seconds / fed : !mode_uses_root_motion(mode));
    if (mode == GAIT_MODE_VELOCITY) {
        double cap = fabs(gt_mover_factor(mover)) *
                     sqrt((double)mover->squared_speeds[!mover->physics_first]);
        double speed = gt_vec_length(mover->velocity);
        if (speed > cap) seconds *= cap / speed;
    }
    return gt_vec_scale(mover->velocity, seconds);
}

/* Returns the seconds of pending motion that a physics step leaves for the next: the rest of the
 * last feed, if that was longer. Consuming it all at once would make a faster-stepping body
 * judder. */
static double pending_seconds_left(const gait_mover *mover, double dt) {
    if (gt_mover_physics_mode(mover) != GAIT_MODE_ACCEL) return 0;
    double left = gt_min(mover->driven_seconds, mover->last_seconds) - fabs(dt);
    return left > SAME_STEP_TOLERANCE * mover->last_seconds ? left : 0;
}

gait_status gt_mover_run_physics(gait_mover *mover, double dt, const gait_physics *physics,
                                 gait_error *error) {
    double left = pending_seconds_left(mover, dt);
    gait_delta step = mover->pending;
    if (left > 0) step = gt_delta_lerp(step, GT_DELTA_ZERO, left / mover->driven_seconds);
    gt_vec driven = gt_quat_apply(mover->heading, gt_delta_offset(step));
    gt_vec offset =
        gt_vec_add(gt_vec_scale(driven, mover->space.scale), host_velocity_offset(mover, dt));

    gt_quat heading = mover->heading;
    yaw_heading(&mover->heading, step.yaw);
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

static gait_status check_mover_step(const gait_mover *mover, double dt, gait_error *error) {
    if (!mover) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no mover");
    if (isfinite(dt)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mover: dt is %g; it must be finite", dt);
}

gait_status gait_mover_feed(gait_mover *mover, gait_delta delta, double dt, gait_error *error) {
    GT_TRY(check_mover_step(mover, dt, error));
    if (!gt_delta_finite(delta))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mover: the delta must be finite");
    gt_mover_feed(mover, &delta, dt);
    return GAIT_OK;
}

gait_status gait_mover_move(gait_mover *mover, double dt, const gait_physics *physics,
                            gait_error *error) {
    GT_TRY(check_mover_step(mover, dt, error));
    return gt_mover_move(mover, dt, physics, error);
}

gait_delta gait_mover_take(gait_mover *mover) {
    if (!mover) return GT_DELTA_ZERO;
    gait_delta taken = mover->pending;
    mover->pending = GT_DELTA_ZERO;
    mover->driven_seconds = 0;
    mover->free_seconds = 0;
    mover->owes_physics = false;
    return taken;
}
