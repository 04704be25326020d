/* Foot locking at run time: holds planted feet and releases lifted ones. It decides where each foot
 * should go on level ground. Then reach.c fits the leg to that, ground.c moves the foot onto the
 * host's ground, and stance.c bends the leg. */
#include "adjust/locks.h"

#include "core/checks.h"
#include "core/sized.h"
#include "motion/delta.h"
#include "move/space.h"

/* The length of a step that a lock takes by itself, in seconds. */
static const float LOCK_STEP_SECONDS = 0.34F;
/* For knees under a limit. One that is animated well bent would have to snap back if a held foot
 * drew it nearly straight. */
static const float LOCKED_STRAIGHTENING = 0.3F;
/* The seconds in which an IK target moves onto its sole, or back to where it is animated. */
static const float TARGET_PULL_SECONDS = 0.2F;

/* A released foot returns to the animated pose along a cubic Hermite curve. Restarting such a
 * curve from any of its points gives the same curve, so the frame rate does not matter. */

/* Starts a lock's release. */
static void start_release(gt_lock *lock, float seconds) {
    gt_float4 x = gt_float4_load(&lock->correction);
    gt_float4 v = gt_float4_load(&lock->velocity);
    float most = seconds > 0 ? GT_MAX_RELEASE_OVERSHOOT / seconds : 0;
    float spin = most * fabsf(GT_Y(x));
    gt_float4 kept =
        gt_float4_clamp_length(gt_float4_flat(v), most * gt_float4_length(gt_float4_flat(x)));
    GT_Y(kept) = gt_fclamp(GT_Y(v), -spin, spin);
    gt_float4_store(&lock->velocity, kept);
    lock->release_seconds = seconds;
}

/* Advances the fade of a released foot's correction towards zero. */
static void fade_correction(gt_lock *lock, float dt) {
    float span = lock->release_seconds;
    if (dt >= span) {
        lock->correction = (gt_stored_float4){{0}};
        lock->velocity = (gt_stored_float4){{0}};
        lock->release_seconds = 0;
        lock->step_height = 0;
        return;
    }
    float s = dt / span;
    float r = 1 - s;
    gt_float4 x = gt_float4_load(&lock->correction);
    gt_float4 v = gt_float4_load(&lock->velocity);
    gt_float4_store(&lock->correction,
                    gt_float4_add_scaled(gt_float4_scale(x, r * r * (1 + 2 * s)), v, r * r * dt));
    gt_float4_store(&lock->velocity, gt_float4_add_scaled(gt_float4_scale(x, -6 * s * r / span), v,
                                                          r * (1 - 3 * s)));
    lock->release_seconds = span - dt;
}

/* Holding planted feet in place, and letting lifted ones go. */

/* The tangent of half the yaw from one horizontal direction to another, clamped to `limit`. */
static float twist_between(gt_float4 from, gt_float4 to, float limit) {
    float sine = GT_Y(gt_float4_cross(from, to));
    float rest = sqrtf(gt_float4_dot(from, from) * gt_float4_dot(to, to)) + gt_float4_dot(from, to);
    if (fabsf(sine) < limit * rest) return sine / rest;
    return sine == 0 ? 0 : copysignf(limit, sine);
}

static inline gt_float4 twist_rotation(float twist) {
    return gt_float4_scale(GT_FLOAT4(0, twist, 0, 1), 1 / sqrtf(1 + twist * twist));
}

/* Shifts and twists a foot by its warp and a correction, as far as its leg allows. Returns true if
 * the foot had to give way. */
static bool correct_foot(const gt_locking *l, int index, gt_stance *stance, gt_float4 correction) {
    gt_limb *limb = &stance->limbs[index];
    limb->shift = gt_float4_flat(gt_float4_add(l->warped[index], correction));
    if (!(l->held >> index & 1))
        limb->shift = gt_float4_scale(limb->shift, gt_reach_swing_fraction(stance, index));
    return gt_reach_limit(stance, index);
}

/* Keeps a locked foot from sliding: shifts and twists it so that its pivot stays at the world
 * position that it had in the last pose, as far as its leg allows. Returns the twist that it adds
 * to the warp's. */
static float hold_foot(gt_locking *l, int index, gt_stance *stance) {
    const gait_legs *legs = l->legs;
    gt_limb *limb = &stance->limbs[index];
    const gt_lock *lock = &l->locks->feet[index];
    gt_float4 warped = l->warped[index];
    gt_float4 side = gt_float4_flat(gt_axes_vector(&l->in, gt_float4_load(&lock->side)));
    float limit = legs->legs[index].kind == GT_LEG_FOOTLESS ? 0 : legs->twist_limit;
    float twist = twist_between(gt_float4_flat(limb->side), side, limit);
    limb->rotation = twist_rotation(twist);
    gt_float4 pivot = gt_axes_point(&l->in, gt_float4_load(&lock->points[lock->pivot]));
    gt_float4 correction = gt_float4_flat(
        gt_float4_sub(gt_float4_sub(pivot, gt_limb_rotated_point(limb, lock->pivot)), warped));
    float most = (float)legs->options.max_slip;
    bool slips = gt_float4_dot(correction, correction) > most * most;
    if (slips) correction = gt_float4_clamp_length(correction, most);
    if (correct_foot(l, index, stance, correction) || slips) l->dragged |= 1U << index;
    return twist - GT_Y(warped);
}

/* Applies the warp, and what is left of the correction, to a foot that is not held. Returns the
 * correction's twist. */
static float apply_correction(const gt_locking *l, int index, gt_stance *stance) {
    gt_float4 correction = gt_float4_load(&l->locks->feet[index].correction);
    gt_float4 whole = gt_float4_add(l->warped[index], correction);
    if (gt_float4_dot(whole, whole) == 0) return 0;
    stance->limbs[index].rotation = twist_rotation(GT_Y(whole));
    correct_foot(l, index, stance, correction);
    return GT_Y(correction);
}

/* Takes a foot's final shift as its correction, from which a release will begin. */
static void keep_correction(const gt_locking *l, int index, const gt_limb *limb, float twist) {
    gt_lock *lock = &l->locks->feet[index];
    gt_float4 now = gt_float4_sub(limb->shift, l->warped[index]);
    GT_Y(now) = twist;
    if (l->dt > GT_SHORTEST_REACH_STEP)
        gt_float4_store(&lock->velocity,
                        gt_float4_scale(gt_float4_sub(now, gt_float4_load(&lock->correction)),
                                        1 / (float)l->dt));
    gt_float4_store(&lock->correction, now);
}

/* Stores a foot that is shifted and twisted, but still level. */
static void store_foot(const gt_locking *l, int index, const gt_limb *limb) {
    gt_lock *lock = &l->locks->feet[index];
    float sine = 2 * GT_Y(limb->rotation) * GT_W(limb->rotation);
    float cosine = 1 - 2 * GT_Y(limb->rotation) * GT_Y(limb->rotation);
    gt_axes twisted = {gt_float4_add_scaled(gt_float4_scale(l->out.x, cosine), l->out.z, -sine),
                       l->out.y,
                       gt_float4_add_scaled(gt_float4_scale(l->out.z, cosine), l->out.x, sine),
                       gt_axes_vector(&l->out, gt_float4_add(limb->points[0], limb->shift))};
    gt_float4_store(&lock->points[0], twisted.origin);
    for (int i = 1; i < l->legs->legs[index].point_count; i++)
        gt_float4_store(&lock->points[i],
                        gt_axes_point(&twisted, gt_float4_sub(limb->points[i], limb->points[0])));
    gt_float4_store(&lock->side, gt_axes_vector(&twisted, limb->side));
}

/* Whether a foot is to be locked in this pose. */
static bool should_lock(gt_lock *lock, bool planted, double dt) {
    if (lock->hold == GAIT_HOLD_AUTO) return planted;
    bool wanted = lock->hold == GAIT_HOLD_LOCKED;
    lock->hold_seconds -= dt;
    if (lock->hold_seconds <= 0) {
        lock->hold = GAIT_HOLD_AUTO;
        lock->hold_seconds = 0;
    }
    return wanted;
}

/* Locks or releases a foot. One that takes a step of its own finishes it first. */
static void update_lock(gt_locking *l, int index, bool is_down) {
    gait_locks *locks = l->locks;
    gt_lock *lock = &locks->feet[index];
    uint32_t bit = 1U << index;
    bool was_locked = locks->locked & bit;
    bool is_locked = should_lock(lock, is_down, l->dt);
    if (was_locked && !is_locked) start_release(lock, (float)l->legs->options.release);
    if (!(was_locked && is_locked)) fade_correction(lock, (float)l->dt);
    if (lock->step_height > 0) is_locked = false;
    if (was_locked && is_locked) l->held |= bit;
    locks->locked ^= was_locked == is_locked ? 0 : bit;
}

/* An animator's IK target strays from the sole wherever the leg could not reach it, or rolled over
 * it. Footprints and an engine's own IK use it, so unless locking is off it is kept on the sole. */
static float pull_ik_target(const gt_locking *l, int index) {
    gt_lock *lock = &l->locks->feet[index];
    if (l->legs->legs[index].ik_target == GAIT_NONE) return 0;
    float change = l->smoothing_dt / TARGET_PULL_SECONDS;
    if (lock->hold == GAIT_HOLD_RELEASED) change = -change;
    lock->target_pull = gt_fclamp(lock->target_pull + change, 0, 1);
    return lock->target_pull;
}

/* Locks or releases every foot, and sets its limb's shift and rotation on level ground. */
static void place_feet(gt_locking *l, gt_stance *stance) {
    int count = l->legs->count;
    float twists[GAIT_MAX_LEGS];
    float depths[GAIT_MAX_LEGS];
    for (int i = 0; i < count; i++) {
        gt_limb *limb = gt_stance_read(stance, i);
        l->warped[i] = gt_warp_foot(&l->warp, &l->legs->legs[i], limb);
        limb->target_pull = pull_ik_target(l, i);
        gt_foot_contact contact = gt_watch_foot(l, i, limb);
        update_lock(l, i, contact.is_down);
        if (contact.is_landing) l->held &= ~(1U << i);
        twists[i] = l->held >> i & 1 ? hold_foot(l, i, stance) : apply_correction(l, i, stance);
        depths[i] = contact.depth;
    }
    gt_keep_legs_apart(l, stance);
    for (int i = 0; i < count; i++) {
        gt_limb *limb = &stance->limbs[i];
        gt_lock *lock = &l->locks->feet[i];
        bool locked = l->locks->locked >> i & 1;
        if (l->held >> i & 1) keep_correction(l, i, limb, twists[i]);
        if (locked) store_foot(l, i, limb);
        lock->locked_seconds =
            locked ? gt_fmin(lock->locked_seconds + l->smoothing_dt, GT_LONGEST_REACH_STEP) : 0;
        /* The hips do not follow a foot through the air. */
        limb->grip = locked;
        GT_Y(limb->shift) = depths[i];
    }
}

/* A step is a release, during which the foot is lifted. It begins with the next pose. */
static void start_step_if_due(const gt_locking *l) {
    float height;
    int index = l->dt > 0 && !l->warp.sets_off ? gt_choose_step(l, &height) : GAIT_NONE;
    if (index == GAIT_NONE) return;
    start_release(&l->locks->feet[index], LOCK_STEP_SECONDS);
    l->locks->feet[index].step_height = height;
    l->locks->locked &= ~(1U << index);
}

static float body_drop(const gt_locking *l) {
    return l->legs->pelvis == GAIT_NONE ? 0 : l->locks->hips.drop + l->warp.crouch;
}

static void bend_locked_leg(const gt_locking *l, int index, gt_stance *stance) {
    gt_lock *lock = &l->locks->feet[index];
    /* A knee begins to draw its foot up when the clip lifts it, even if a skid is still held. */
    bool is_lifted = lock->hold == GAIT_HOLD_AUTO && !(l->planted >> index & 1);
    gt_bending bending = {.dt = l->smoothing_dt,
                          .drop = body_drop(l),
                          .lift = lock->step_height,
                          .spare_height = lock->scuff_lift,
                          .most_acceleration = l->warp.knee_acceleration,
                          .swings = is_lifted || !(l->locks->locked >> index & 1),
                          .is_pinned = l->locks->locked >> index & 1};
    if (lock->step_height > 0) {
        float up = gt_fmax(1 - fabsf(2 * lock->release_seconds / LOCK_STEP_SECONDS - 1), 0);
        bending.lift_fraction = up * up * (3 - 2 * up);
    }
    gt_reach_bend(stance, index, &lock->knee, &bending);
}

static void forget_feet(const gait_legs *legs, gait_locks *locks) {
    locks->locked = 0;
    locks->grounded = 0;
    locks->fitted = 0;
    locks->hovering = 0;
    locks->perched = 0;
    locks->hips = (gt_hips){0, 0};
    locks->rise = 0;
    locks->rise_velocity = 0;
    locks->slope = (gt_stored_float4){{0}};
    locks->balance = (gt_stored_float4){{0}};
    locks->balance_velocity = (gt_stored_float4){{0}};
    for (int i = 0; i < legs->count; i++)
        locks->feet[i] =
            (gt_lock){.hold = locks->feet[i].hold, .hold_seconds = locks->feet[i].hold_seconds};
}

static void set_maps(gt_locking *l, gt_float4 rotation) {
    float scale = (float)l->scale;
    gt_frame frame = {GT_FLOAT4_ZERO, rotation, GT_FLOAT4(scale, scale, scale, 1)};
    l->out = gt_frame_axes(&frame);
    l->in = gt_axes_transposed(&l->out, 1 / (scale * scale));
    l->in.origin = gt_axes_vector(&l->in, gt_float4_from(gt_vec_sub(l->locks->actor, l->actor)));
}

/* Sets the maps to and from the world, and detects a teleport. Returns false if the actor's
 * scale is too extreme to invert in floats. */
static bool map_actor(gt_locking *l) {
    float scale = (float)l->scale;
    float most = (float)l->legs->options.teleport;
    if (!isnormal(scale * scale * scale)) return false;
    set_maps(l, gt_quat4_from(l->heading));
    bool fresh = !l->locks->started || l->dt < 0 ||
                 !(gt_float4_dot(l->in.origin, l->in.origin) <= most * most);
    l->dt = gt_max(l->dt, 0);
    l->smoothing_dt = fresh ? GT_LONGEST_REACH_STEP : (float)gt_min(l->dt, GT_LONGEST_REACH_STEP);
    if (fresh) {
        l->in.origin = GT_FLOAT4_ZERO;
        forget_feet(l->legs, l->locks);
    }
    return true;
}

/* From here on, the character's space is the body's. */
static void map_body(gt_locking *l) {
    l->tilt = gt_tilt_body(l);
    if (gt_float4_dot(l->tilt, l->tilt) > 0)
        set_maps(l, gt_quat4_mul(gt_quat4_from(l->heading), l->tilt));
    l->balance = gt_balance_body(l);
    l->actor = gt_vec_add(l->actor, gt_float4_vec(gt_float4_load(&l->locks->balance)));
    l->in.origin = gt_float4_sub(l->in.origin, l->balance);
}

/* Releasing every foot turns the whole lock off, as for a jump. */
static bool is_all_released(const gt_locking *l) {
    for (int i = 0; i < l->legs->count; i++)
        if (l->locks->feet[i].hold != GAIT_HOLD_RELEASED) return false;
    return true;
}

void gt_lock_feet(gt_locking *l, gait_pose *pose) {
    gait_locks *locks = l->locks;
    gt_stance stance;
    if (!map_actor(l) || !gt_stance_begin(&stance, l->legs, pose)) {
        gait_locks_reset(locks);
        return;
    }
    if (l->ground && is_all_released(l)) l->ground = NULL;
    bool fitting = l->ground || locks->fitted || locks->grounded || locks->rise != 0;
    gt_float4 warped[GAIT_MAX_LEGS];
    l->warped = warped;
    if (l->warp.knee_acceleration > 0) stance.straightening = LOCKED_STRAIGHTENING;
    map_body(l);
    place_feet(l, &stance);
    gt_reach_sink(&stance, &locks->hips, l->smoothing_dt);
    for (int i = 0; i < l->legs->count; i++)
        bend_locked_leg(l, i, &stance);
    gt_stance_aim_at_reach(&stance, fitting ? gt_fit_to_ground(l, &stance) : 0);
    gt_stance_solve(&stance, body_drop(l));
    gt_move_body(l, pose);
    start_step_if_due(l);
    locks->actor = l->actor;
    locks->started = 1;
}

/* A hold may last for ever. */
static bool saved_lock_is_valid(const gait_legs *legs, int leg, const gt_lock *lock) {
    float longest = gt_fmax((float)legs->options.release, LOCK_STEP_SECONDS);
    return gt_floats_are_moderate(lock, offsetof(gt_lock, hold_seconds) / sizeof(float)) &&
           lock->hold_seconds >= 0 && gt_in_range(lock->release_seconds, 0, longest) &&
           gt_is_moderate(lock->rise) && gt_is_moderate(lock->rise_velocity) &&
           gt_is_moderate(lock->scuff_lift) && gt_is_moderate(lock->scuff_velocity) &&
           gt_in_range(lock->step_height, 0, legs->skeleton->height) &&
           gt_in_range(lock->locked_seconds, 0, GT_LONGEST_REACH_STEP) &&
           gt_in_range(lock->still_seconds, 0, GT_LONGEST_REACH_STEP) &&
           gt_in_range(lock->target_pull, 0, 1) && gt_knee_is_valid(&lock->knee) &&
           gt_in_range(lock->hold, 0, GAIT_HOLD_RELEASED) &&
           gt_is_index(lock->pivot, legs->legs[leg].point_count);
}

bool gt_locks_are_valid(const gait_legs *legs, const char *bytes) {
    for (int leg = 0; leg < legs->count; leg++) {
        gt_lock lock;
        memcpy(&lock, bytes + sizeof(gait_locks) + (size_t)leg * sizeof lock, sizeof lock);
        if (!saved_lock_is_valid(legs, leg, &lock)) return false;
    }
    gait_locks locks;
    memcpy(&locks, bytes, sizeof locks);
    return gt_vec_is_moderate(locks.actor) && locks.started <= 1 &&
           gt_hips_are_valid(&locks.hips) && gt_is_moderate(locks.rise) &&
           gt_is_moderate(locks.rise_velocity) && gt_floats_are_moderate(&locks.balance, 4) &&
           gt_floats_are_moderate(&locks.slope, 4) &&
           gt_floats_are_moderate(&locks.balance_velocity, 4) &&
           (uint64_t)(locks.locked | locks.grounded | locks.fitted | locks.hovering |
                      locks.perched) >>
                   legs->count ==
               0;
}

/* The public functions, which check their input. */

GT_NO_TAIL_PADDING(gait_footing, unused);

static const gait_footing FOOTING_DEFAULTS = {.size = sizeof FOOTING_DEFAULTS, .scale = 1};

void gait_footing_init(gait_footing *footing, size_t size) {
    gt_sized_init(footing, size, &FOOTING_DEFAULTS, sizeof FOOTING_DEFAULTS);
}

gait_status gt_footing_read(const gait_footing *given, gait_footing *footing, gait_error *error) {
    *footing = FOOTING_DEFAULTS;
    if (!given) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no footing");
    GT_TRY(gt_sized_read(footing, sizeof *footing, given, "gait_footing", error));
    if (!gt_delta_finite(footing->actor) || !isfinite(footing->dt))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the actor's transform or dt is not finite");
    if (!(footing->scale > 0 && isnormal(footing->scale)))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the scale is %g; it must be above 0",
                       footing->scale);
    if (footing->ground && !footing->ground->find) footing->ground = NULL;
    return GAIT_OK;
}

size_t gait_locks_size(const gait_legs *legs) {
    return sizeof(gait_locks) + (size_t)gait_legs_count(legs) * sizeof(gt_lock);
}

gait_status gait_lock_feet(const gait_legs *legs, gait_locks *locks, const gait_footing *footing,
                           gait_pose *pose, gait_error *error) {
    GT_TRY(gt_legs_check_pose(legs, pose, error));
    if (!locks) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no locks");
    gait_footing given;
    GT_TRY(gt_footing_read(footing, &given, error));
    gt_locking locking = {legs,
                          locks,
                          given.ground,
                          gt_delta_offset(given.actor),
                          gt_quat_yaw(given.actor.yaw),
                          given.scale,
                          given.dt,
                          .planted = given.planted};
    gt_lock_feet(&locking, pose);
    return GAIT_OK;
}

static gait_status check_locked_leg(const gait_legs *legs, const gait_locks *locks, int leg,
                                    gait_error *error) {
    if (!legs || !locks) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no legs, or no locks");
    return leg == GAIT_ALL_LEGS ? GAIT_OK : gt_legs_check_index(legs, leg, error);
}

gait_status gait_locks_hold(const gait_legs *legs, gait_locks *locks, int leg, gait_hold hold,
                            double seconds, gait_error *error) {
    GT_TRY(check_locked_leg(legs, locks, leg, error));
    if ((unsigned)hold > GAIT_HOLD_RELEASED)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no hold %d", (int)hold);
    if (!(seconds >= 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a hold of %g seconds; it must be 0 or more",
                       seconds);
    for (int i = 0; i < legs->count; i++) {
        if (leg != GAIT_ALL_LEGS && leg != i) continue;
        locks->feet[i].hold = (int32_t)hold;
        locks->feet[i].hold_seconds = seconds;
    }
    return GAIT_OK;
}

static void transform_stored(gt_stored_float4 *kept, gt_float4 rotation, gt_float4 shift) {
    gt_float4_store(kept, gt_float4_add(gt_quat4_apply(rotation, gt_float4_load(kept)), shift));
}

static void carry_lock(gt_lock *lock, gt_float4 rotation, gt_float4 shift) {
    for (int i = 0; i < GT_MAX_POINTS; i++)
        transform_stored(&lock->points[i], rotation, shift);
    transform_stored(&lock->ground, rotation, shift);
    transform_stored(&lock->probe, rotation, shift);
    transform_stored(&lock->side, rotation, GT_FLOAT4_ZERO);
    transform_stored(&lock->lean, rotation, GT_FLOAT4_ZERO);
}

static bool is_usable_platform(gait_place platform) {
    return gt_vec_finite(platform.position) &&
           gt_quat_usable(gt_quat_from_doubles(platform.rotation));
}

gait_status gait_locks_carry(const gait_legs *legs, gait_locks *locks, int leg, gait_place from,
                             gait_place to, gait_error *error) {
    GT_TRY(check_locked_leg(legs, locks, leg, error));
    if (!is_usable_platform(from) || !is_usable_platform(to))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the platform's position is not finite, or its rotation is zero");
    gt_quat rotation =
        gt_quat_mul(gt_quat_unit(gt_quat_from_doubles(to.rotation)),
                    gt_quat_inverse(gt_quat_unit(gt_quat_from_doubles(from.rotation))));
    gt_vec carried =
        gt_vec_add(to.position, gt_quat_apply(rotation, gt_vec_sub(locks->actor, from.position)));
    /* When all feet are carried, the actor's last position moves too, so that a fast platform
     * does not count as a teleport. */
    if (leg == GAIT_ALL_LEGS) locks->actor = carried;
    gt_vec shift = gt_vec_sub(carried, locks->actor);
    if (!(gt_vec_length(shift) < GT_MAX_FOOT_DISTANCE)) gait_locks_reset(locks);
    for (int i = 0; i < legs->count && locks->started; i++)
        if (leg == GAIT_ALL_LEGS || leg == i)
            carry_lock(&locks->feet[i], gt_quat4_from(rotation), gt_float4_from(shift));
    return GAIT_OK;
}

void gait_locks_reset(gait_locks *locks) {
    if (!locks) return;
    locks->started = 0;
    locks->locked = 0;
}

uint32_t gait_locks_locked(const gait_locks *locks) {
    return locks ? locks->locked : 0;
}
