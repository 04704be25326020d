/* Holds planted feet in place, and lets lifted ones go. */
#include "adjust/locks.h"

/* In heights: a foot rolls on to a point that is this much lower than the one it stands on. */
static const float ROLL = 0.001F;
static const float INSTANT = 1e-6F; /* seconds: a shorter step shows no velocity */

/* The point that a foot stands on: the lowest, but for their heights in a flat foot. */
static int find_pivot(const gait_legs *legs, const gt_leg *leg, const gt_limb *limb, int held) {
    float lowest =
        GT_Y(limb->points[held]) - leg->points[held].level - ROLL * (float)legs->skeleton->height;
    for (int i = 0; i < leg->point_count; i++) {
        float height = GT_Y(limb->points[i]) - leg->points[i].level;
        if (height < lowest) lowest = height, held = i;
    }
    return held;
}

/* The tangent of half the yaw from one level direction to another. */
static float twist_between(gt_quad from, gt_quad to, float limit) {
    float sine = GT_Y(gt_quad_cross(from, to));
    float rest = sqrtf(gt_quad_dot(from, from) * gt_quad_dot(to, to)) + gt_quad_dot(from, to);
    if (fabsf(sine) < limit * rest) return sine / rest;
    return sine == 0 ? 0 : copysignf(limit, sine);
}

static inline gt_quad twist_of(float twist) {
    return gt_quad_scale(GT_QUAD(0, twist, 0, 1), 1 / sqrtf(1 + twist * twist));
}

static inline gt_quad tilted(const gt_locking *l, int index, gt_quad turn) {
    return l->locks->fitted >> index & 1 ? gt_turn_mul(gt_ground_tilt(l, index), turn) : turn;
}

/* Corrects a foot so that the point that it stands on is where that point last was. Returns its
 * twist. */
static gt_quad hold(const gt_locking *l, int index, gt_limb *limb) {
    const gait_legs *legs = l->legs;
    const gt_leg *leg = &legs->legs[index];
    gt_lock *lock = &l->locks->feet[index];
    gt_quad side = gt_quad_flat(gt_axes_vector(&l->in, gt_kept_get(&lock->side)));
    float tangent = twist_between(gt_quad_flat(limb->side), side,
                                  leg->kind == GT_LEG_FOOTLESS ? 0 : legs->twist_limit);
    gt_quad twist = twist_of(tangent);
    limb->turn = tilted(l, index, twist);
    lock->pivot = find_pivot(legs, leg, limb, lock->pivot);
    gt_quad slid = gt_quad_sub(gt_axes_point(&l->in, gt_kept_get(&lock->points[lock->pivot])),
                               gt_limb_turned(limb, lock->pivot));
    limb->shift = gt_quad_at_most(gt_quad_flat(slid), (float)legs->options.max_slip);
    gt_quad now = gt_quad_add(limb->shift, GT_QUAD(0, tangent, 0, 0));
    if (l->dt > INSTANT)
        gt_kept_set(&lock->velocity, gt_quad_scale(gt_quad_sub(now, gt_kept_get(&lock->correction)),
                                                   1 / (float)l->dt));
    gt_kept_set(&lock->correction, now);
    return twist;
}

/* Gives a foot that is not held what is left of its correction. Returns its twist. */
static gt_quad follow(const gt_locking *l, int index, gt_limb *limb) {
    gt_quad correction = gt_kept_get(&l->locks->feet[index].correction),
            twist = twist_of(GT_Y(correction));
    limb->shift = gt_quad_flat(correction);
    limb->turn = tilted(l, index, twist);
    return twist;
}

static void remember(const gt_locking *l, int index, const gt_limb *limb, gt_quad twist) {
    gt_lock *lock = &l->locks->feet[index];
    for (int i = 0; i < l->legs->legs[index].point_count; i++) {
        gt_quad point = i ? gt_limb_turned(limb, i) : limb->points[0];
        gt_kept_set(&lock->points[i], gt_axes_vector(&l->out, gt_quad_add(point, limb->shift)));
    }
    gt_kept_set(&lock->side, gt_axes_vector(&l->out, gt_turn_apply(twist, limb->side)));
}

static bool is_fitting(const gt_locking *l, int index) {
    return l->ground || (l->locks->fitted | l->locks->grounded) >> index & 1;
}

/* Whether a foot is to be locked in this pose. */
static bool is_wanted(gt_lock *lock, bool planted, double dt) {
    if (lock->hold == GAIT_HOLD_AUTO) return planted;
    bool wanted = lock->hold == GAIT_HOLD_LOCKED;
    lock->calling -= dt;
    if (lock->calling <= 0) lock->hold = GAIT_HOLD_AUTO, lock->calling = 0;
    return wanted;
}

/* Locks or releases a foot, and reads its limb if there is anything to do to it. */
static void steer(const gt_locking *l, int index, gt_stance *stance) {
    gait_locks *locks = l->locks;
    gt_lock *lock = &locks->feet[index];
    uint32_t bit = 1U << index;
    bool was = locks->locked & bit, is = is_wanted(lock, l->planted & bit, l->dt);
    locks->locked ^= was == is ? 0 : bit;
    if (was && !is) gt_lock_release(lock, (float)l->legs->options.release);
    if (!(was && is)) gt_lock_fade(lock, (float)l->dt);
    if (is || lock->releasing > 0 || is_fitting(l, index)) gt_stance_read(stance, index);
}

/* Returns the height of the foot's ground above the actor. */
static float adjust_foot(const gt_locking *l, int index, bool held, gt_limb *limb) {
    gt_quad twist = held ? hold(l, index, limb) : follow(l, index, limb);
    if (l->locks->locked >> index & 1) {
        remember(l, index, limb, twist);
    } else { /* the pelvis does not follow a foot through the air */
        float left = l->locks->feet[index].releasing;
        if (left > 0) left /= (float)l->legs->options.release;
        limb->grip = left * left * (3 - 2 * left);
    }
    return is_fitting(l, index) ? gt_ground_fit(l, index, limb) : 0;
}

static void forget(const gait_legs *legs, gait_locks *locks) {
    locks->locked = locks->grounded = locks->fitted = 0;
    for (int i = 0; i < legs->count; i++)
        locks->feet[i] = (gt_lock){.hold = locks->feet[i].hold, .calling = locks->feet[i].calling};
}

/* False if the actor's size is past what floats can invert. */
static bool place_actor(gt_locking *l) {
    float scale = (float)l->scale, most = (float)l->legs->options.teleport;
    gt_frame frame = {GT_QUAD_ZERO, gt_turn_from(l->heading), GT_QUAD(scale, scale, scale, 1)};
    l->out = gt_frame_axes(&frame);
    if (gt_axes_invert(&l->out, &l->in) == 0) return false;
    l->in.origin = gt_axes_vector(&l->in, gt_quad_from(gt_vec_sub(l->locks->actor, l->actor)));
    l->fresh = !l->locks->started || l->dt < 0 ||
               !(gt_quad_dot(l->in.origin, l->in.origin) <= most * most);
    if (l->fresh) l->in.origin = GT_QUAD_ZERO;
    l->dt = gt_max(l->dt, 0);
    return true;
}

void gt_lock_feet(gt_locking *l, gait_pose *pose) {
    gt_stance stance;
    if (!place_actor(l) || !gt_stance_begin(&stance, l->legs, pose)) {
        gait_locks_reset(l->locks);
        return;
    }
    if (l->fresh) forget(l->legs, l->locks);
    uint32_t held = l->locks->locked;
    for (int i = 0; i < l->legs->count; i++)
        steer(l, i, &stance);
    held &= l->locks->locked;
    float rise = INFINITY; /* the pelvis goes with the lowest foot, and the other legs bend */
    for (int i = 0; i < l->legs->count; i++)
        rise = gt_fmin(
            rise, stance.read >> i & 1 ? adjust_foot(l, i, held >> i & 1, &stance.limbs[i]) : 0);
    gt_stance_solve(&stance, gt_stance_aim(&stance, rise));
    l->locks->actor = l->actor;
    l->locks->started = 1;
}
