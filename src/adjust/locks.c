/* Foot locking at run time: holds planted feet, releases lifted ones, and fits both to the ground.
 * It decides where each foot should go, and stance.c bends the legs. */
#include "adjust/locks.h"

#include "core/sized.h"
#include "motion/delta.h"
#include "move/space.h"

/* Fitting feet to the host's ground. A slope is followed exactly, and only steps are smoothed. */

/* The time constant, in seconds, with which a step in the ground is smoothed. */
static const float SETTLING_SECONDS = 0.05F;
static const float STEEPEST_GROUND =
    0.7F; /* The sine of 45 degrees. A steeper face is an edge or a wall. */
/* A fit that has decayed below this, in character heights or radians, has ended. */
static const float SETTLED_FIT = 1e-6F;

/* Approximates exp(-x), and falls to 0 for large x. */
static float ground_decay(float x) {
    return 1 / (1 + x * (1 + x * (0.5F + x * (1.0F / 6))));
}

static float normal_height(gt_float4 lean) {
    return sqrtf(1 - gt_float4_dot(lean, lean));
}

static gt_float4 ground_lean(const gt_locking *l, int leg) {
    gt_float4 lean = gt_axes_vector(&l->in, gt_float4_load(&l->locks->feet[leg].lean));
    return gt_float4_clamp_length(gt_float4_flat(lean), STEEPEST_GROUND);
}

/* The rotation that lays a foot on its ground, in the character's space. */
static gt_float4 ground_tilt(const gt_locking *l, int leg) {
    if (l->legs->legs[leg].kind == GT_LEG_FOOTLESS) return GT_QUAT4_IDENTITY;
    gt_float4 lean = ground_lean(l, leg);
    return gt_quat4_unit(GT_FLOAT4(GT_Z(lean), 0, -GT_X(lean), 1 + normal_height(lean)));
}

static gt_vec actor_to_world(const gt_locking *l, gt_float4 point, float height) {
    return gt_vec_add(l->actor, gt_float4_vec(gt_float4_add_scaled(gt_axes_vector(&l->out, point),
                                                                   l->out.y, height)));
}

/* Asks the host for the ground at a point of the actor's plane. An answer that makes no sense
 * counts as no ground. */
static bool query_ground(const gt_locking *l, gt_float4 point, float *height, gt_float4 *lean) {
    float reach = (float)l->legs->options.max_step;
    gt_vec to = actor_to_world(l, point, -reach);
    gt_vec found = to;
    gt_vec given = {0, 0, 0};
    if (!l->ground->find(l->ground->context, actor_to_world(l, point, reach), to, &found, &given))
        return false;
    float above = GT_Y(gt_axes_vector(&l->in, gt_float4_from(gt_vec_sub(found, l->actor))));
    if (!(fabsf(above) <= reach)) return false;
    *height = above;
    gt_float4 normal = gt_axes_vector(&l->in, gt_float4_from(given));
    gt_float4 flat = gt_float4_scale(gt_float4_flat(normal), 1 / gt_float4_length(normal));
    if (GT_Y(normal) > 0 && gt_float4_dot(flat, flat) <= STEEPEST_GROUND * STEEPEST_GROUND)
        *lean = flat;
    return true;
}

/* The height that the ground would have at `point` if it kept its slope since the last pose. */
static float extrapolate_ground(const gt_locking *l, const gt_lock *lock, gt_float4 point,
                                gt_float4 lean) {
    gt_float4 last = gt_axes_point(&l->in, gt_float4_load(&lock->ground));
    return GT_Y(last) - gt_float4_dot(lean, gt_float4_sub(point, last)) / normal_height(lean);
}

/* Moves a foot's rise, and its lean (which was `old_lean`), towards those of the ground at
 * `point`. */
static void settle_on_ground(const gt_locking *l, int leg, gt_float4 point, gt_float4 old_lean) {
    gait_locks *locks = l->locks;
    gt_lock *lock = &locks->feet[leg];
    uint32_t bit = 1U << leg;
    gt_float4 lean = GT_FLOAT4_ZERO;
    float rise = 0;
    float kept = l->fresh ? 0 : ground_decay((float)l->dt / SETTLING_SECONDS);
    bool found = l->ground && query_ground(l, point, &rise, &lean);
    float before =
        found && locks->grounded & bit ? extrapolate_ground(l, lock, point, lean) : lock->rise;
    rise += (before - rise) * kept;
    lean = gt_float4_add_scaled(lean, gt_float4_sub(old_lean, lean), kept);
    bool fitted = fabsf(rise) > SETTLED_FIT * (float)l->legs->skeleton->height ||
                  gt_float4_dot(lean, lean) > SETTLED_FIT * SETTLED_FIT;
    lock->rise = fitted ? rise : 0;
    gt_float4_store(&lock->lean, fitted ? gt_axes_vector(&l->out, lean) : GT_FLOAT4_ZERO);
    gt_float4_store(&lock->ground,
                    gt_float4_add_scaled(gt_axes_vector(&l->out, point), l->out.y, lock->rise));
    locks->grounded = found ? locks->grounded | bit : locks->grounded & ~bit;
    locks->fitted = fitted ? locks->fitted | bit : locks->fitted & ~bit;
}

/* Finds the ground under a limb that has been shifted and rotated, and shifts the limb up or
 * down onto it. Returns the height of that ground above the actor, in the character's space. */
static float fit_to_ground(const gt_locking *l, int leg, gt_limb *limb) {
    int ball = l->legs->legs[leg].ball;
    gt_float4 rotated = gt_limb_rotated_point(limb, ball);
    gt_float4 old_lean = ground_lean(l, leg);
    settle_on_ground(l, leg, gt_float4_flat(gt_float4_add(rotated, limb->shift)), old_lean);
    float rise = l->locks->feet[leg].rise;
    /* The ball of the foot stays as far from the slope as it was from level ground. */
    float lift = rise + GT_Y(limb->points[ball]) / normal_height(old_lean) - GT_Y(rotated);
    limb->shift = gt_float4_add(limb->shift, GT_FLOAT4(0, lift, 0, 0));
    return rise;
}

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
    GT_Y(kept) = gt_fmin(gt_fmax(GT_Y(v), -spin), spin);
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

/* A foot changes its pivot to a point that is this much lower than the present one, in character
 * heights. */
static const float PIVOT_HYSTERESIS = 0.001F;
static const float SHORTEST_LOCK_STEP =
    1e-6F; /* A step shorter than this many seconds shows no velocity. */

/* Chooses the pivot, the point that a foot stands on. It is the lowest point, after allowing for
 * each point's height in a flat foot. */
static int choose_foot_pivot(const gait_legs *legs, const gt_leg *leg, const gt_limb *limb,
                             int held) {
    float lowest = GT_Y(limb->points[held]) - leg->points[held].level -
                   PIVOT_HYSTERESIS * (float)legs->skeleton->height;
    for (int i = 0; i < leg->point_count; i++) {
        float height = GT_Y(limb->points[i]) - leg->points[i].level;
        if (height < lowest) {
            lowest = height;
            held = i;
        }
    }
    return held;
}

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

static inline gt_float4 tilted_to_ground(const gt_locking *l, int index, gt_float4 rotation) {
    return l->locks->fitted >> index & 1 ? gt_quat4_mul(ground_tilt(l, index), rotation) : rotation;
}

/* Keeps a locked foot from sliding: shifts and twists it so that its pivot stays at the world
 * position that it had in the last pose. Returns the twist. */
static gt_float4 hold_foot(const gt_locking *l, int index, gt_limb *limb) {
    const gait_legs *legs = l->legs;
    const gt_leg *leg = &legs->legs[index];
    gt_lock *lock = &l->locks->feet[index];
    gt_float4 side = gt_float4_flat(gt_axes_vector(&l->in, gt_float4_load(&lock->side)));
    float tangent = twist_between(gt_float4_flat(limb->side), side,
                                  leg->kind == GT_LEG_FOOTLESS ? 0 : legs->twist_limit);
    gt_float4 twist = twist_rotation(tangent);
    limb->rotation = tilted_to_ground(l, index, twist);
    lock->pivot = choose_foot_pivot(legs, leg, limb, lock->pivot);
    gt_float4 slid =
        gt_float4_sub(gt_axes_point(&l->in, gt_float4_load(&lock->points[lock->pivot])),
                      gt_limb_rotated_point(limb, lock->pivot));
    limb->shift = gt_float4_clamp_length(gt_float4_flat(slid), (float)legs->options.max_slip);
    gt_float4 now = gt_float4_add(limb->shift, GT_FLOAT4(0, tangent, 0, 0));
    if (l->dt > SHORTEST_LOCK_STEP)
        gt_float4_store(&lock->velocity,
                        gt_float4_scale(gt_float4_sub(now, gt_float4_load(&lock->correction)),
                                        1 / (float)l->dt));
    gt_float4_store(&lock->correction, now);
    return twist;
}

/* Applies what is left of the correction to a foot that is not locked. Returns the twist. */
static gt_float4 apply_fading_correction(const gt_locking *l, int index, gt_limb *limb) {
    gt_float4 correction = gt_float4_load(&l->locks->feet[index].correction);
    gt_float4 twist = twist_rotation(GT_Y(correction));
    limb->shift = gt_float4_flat(correction);
    limb->rotation = tilted_to_ground(l, index, twist);
    return twist;
}

static void store_foot(const gt_locking *l, int index, const gt_limb *limb, gt_float4 twist) {
    gt_lock *lock = &l->locks->feet[index];
    for (int i = 0; i < l->legs->legs[index].point_count; i++) {
        gt_float4 point = i ? gt_limb_rotated_point(limb, i) : limb->points[0];
        gt_float4_store(&lock->points[i],
                        gt_axes_vector(&l->out, gt_float4_add(point, limb->shift)));
    }
    gt_float4_store(&lock->side, gt_axes_vector(&l->out, gt_quat4_apply(twist, limb->side)));
}

static bool is_fitting(const gt_locking *l, int index) {
    return l->ground || (l->locks->fitted | l->locks->grounded) >> index & 1;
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

/* Locks or releases a foot, and reads its limb from the pose if it needs any change. */
static void update_lock(const gt_locking *l, int index, gt_stance *stance) {
    gait_locks *locks = l->locks;
    gt_lock *lock = &locks->feet[index];
    uint32_t bit = 1U << index;
    bool was_locked = locks->locked & bit;
    bool is_locked = should_lock(lock, l->planted & bit, l->dt);
    locks->locked ^= was_locked == is_locked ? 0 : bit;
    if (was_locked && !is_locked) start_release(lock, (float)l->legs->options.release);
    if (!(was_locked && is_locked)) fade_correction(lock, (float)l->dt);
    if (is_locked || lock->release_seconds > 0 || is_fitting(l, index))
        gt_stance_read(stance, index);
}

/* Corrects one foot. Returns the height of its ground above the actor. */
static float adjust_foot(const gt_locking *l, int index, bool held, gt_limb *limb) {
    gt_float4 twist = held ? hold_foot(l, index, limb) : apply_fading_correction(l, index, limb);
    if (l->locks->locked >> index & 1) {
        store_foot(l, index, limb, twist);
    } else { /* The pelvis does not follow a foot through the air. */
        float left = l->locks->feet[index].release_seconds;
        if (left > 0) left /= (float)l->legs->options.release;
        limb->grip = left * left * (3 - 2 * left);
    }
    return is_fitting(l, index) ? fit_to_ground(l, index, limb) : 0;
}

static void forget_feet(const gait_legs *legs, gait_locks *locks) {
    locks->locked = 0;
    locks->grounded = 0;
    locks->fitted = 0;
    for (int i = 0; i < legs->count; i++)
        locks->feet[i] =
            (gt_lock){.hold = locks->feet[i].hold, .hold_seconds = locks->feet[i].hold_seconds};
}

/* Sets the maps to and from the world, and detects a teleport. Returns false if the actor's
 * scale is too extreme to invert in floats. */
static bool map_actor(gt_locking *l) {
    float scale = (float)l->scale;
    float most = (float)l->legs->options.teleport;
    gt_frame frame = {GT_FLOAT4_ZERO, gt_quat4_from(l->heading), GT_FLOAT4(scale, scale, scale, 1)};
    l->out = gt_frame_axes(&frame);
    if (gt_axes_invert(&l->out, &l->in) == 0) return false;
    l->in.origin = gt_axes_vector(&l->in, gt_float4_from(gt_vec_sub(l->locks->actor, l->actor)));
    l->fresh = !l->locks->started || l->dt < 0 ||
               !(gt_float4_dot(l->in.origin, l->in.origin) <= most * most);
    if (l->fresh) l->in.origin = GT_FLOAT4_ZERO;
    l->dt = gt_max(l->dt, 0);
    return true;
}

void gt_lock_feet(gt_locking *l, gait_pose *pose) {
    gt_stance stance;
    if (!map_actor(l) || !gt_stance_begin(&stance, l->legs, pose)) {
        gait_locks_reset(l->locks);
        return;
    }
    if (l->fresh) forget_feet(l->legs, l->locks);
    uint32_t held = l->locks->locked;
    for (int i = 0; i < l->legs->count; i++)
        update_lock(l, i, &stance);
    held &= l->locks->locked;
    float rise = INFINITY; /* The pelvis follows the lowest foot, and the other legs bend. */
    for (int i = 0; i < l->legs->count; i++)
        rise = gt_fmin(
            rise, stance.read >> i & 1 ? adjust_foot(l, i, held >> i & 1, &stance.limbs[i]) : 0);
    gt_stance_solve(&stance, gt_stance_aim(&stance, rise));
    l->locks->actor = l->actor;
    l->locks->started = 1;
}

/* The public functions, which check their input. */

GT_NO_TAIL_PADDING(gait_footing, unused);

static const gait_footing FOOTING_DEFAULTS = {.size = sizeof FOOTING_DEFAULTS, .scale = 1};

void gait_footing_init(gait_footing *footing, size_t size) {
    gt_sized_init(footing, size, &FOOTING_DEFAULTS, sizeof FOOTING_DEFAULTS);
}

size_t gait_locks_size(const gait_legs *legs) {
    return sizeof(gait_locks) + (size_t)gait_legs_count(legs) * sizeof(gt_lock);
}

gait_status gait_lock_feet(const gait_legs *legs, gait_locks *locks, const gait_footing *footing,
                           gait_pose *pose, gait_error *error) {
    GT_TRY(gt_legs_check_pose(legs, pose, error));
    if (!locks || !footing) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no locks, or no footing");
    gait_footing given = FOOTING_DEFAULTS;
    GT_TRY(gt_sized_read(&given, sizeof given, footing, "gait_footing", error));
    if (!gt_delta_finite(given.actor) || !isfinite(given.dt))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the actor's transform or dt is not finite");
    if (!(given.scale > 0 && isnormal(given.scale)))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the scale is %g; it must be above 0",
                       given.scale);
    gt_locking locking = {legs,
                          locks,
                          given.ground && given.ground->find ? given.ground : NULL,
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
