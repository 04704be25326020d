/* Holds planted feet in place, and lets lifted ones go. */
#include "adjust/locks.h"

/* A released foot keeps its velocity, up to this many times its correction over the release: a jump
 * in the pose just before must not fling it. */
static const double OVERSHOOT = 3;

/* The tangent of half the yaw from one direction to another. */
static double twist_between(gt_vec from, gt_vec to, double limit) {
    double lengths = sqrt((from.x * from.x + from.z * from.z) * (to.x * to.x + to.z * to.z));
    double sine = from.z * to.x - from.x * to.z, rest = lengths + from.x * to.x + from.z * to.z;
    return fabs(sine) < limit * rest ? sine / rest : sine == 0 ? 0 : copysign(limit, sine);
}

static gt_quat turn_of(const gt_locking *l, int index, double twist) {
    gt_quat turn = gt_quat_unit((gt_quat){0, twist, 0, 1});
    return l->locks->fitted >> index & 1 ? gt_quat_mul(gt_ground_tilt(l, index), turn) : turn;
}

/* Corrects a foot so that the point that it stands on is where that point last was. */
static void hold(const gt_locking *l, int index, gt_limb *limb) {
    const gait_legs *legs = l->legs;
    const gt_leg *leg = &legs->legs[index];
    gt_lock *lock = &l->locks->feet[index];
    double limit = leg->kind == GT_LEG_FOOTLESS ? 0 : legs->twist_limit, dt = l->dt;
    double twist = twist_between(limb->side, gt_affine_vector(&l->from_world, lock->side), limit);
    limb->turn = turn_of(l, index, twist);
    lock->pivot = gt_leg_pivot(legs, leg, limb->points, lock->pivot);
    gt_vec slid = gt_vec_sub(gt_locking_local(l, lock->points[lock->pivot]),
                             gt_limb_turned(limb, lock->pivot));
    limb->shift = gt_vec_at_most(gt_vec_flat(slid), legs->options.max_slip);
    gt_correction now = {limb->shift.x, twist, limb->shift.z};
    if (dt > 0) lock->velocity = gt_vec_scale(gt_vec_sub(now, lock->correction), 1 / dt);
    lock->correction = now;
}

/* Takes the correction a step along the cubic that brings it to rest at zero. The rest of a cubic
 * is that same cubic, so the frame rate does not matter. */
static void fade(gt_lock *lock, double dt) {
    double span = lock->releasing;
    if (dt >= span) {
        lock->correction = lock->velocity = (gt_vec){0, 0, 0};
        lock->releasing = 0;
        return;
    }
    double s = dt / span, r = 1 - s;
    gt_vec x = lock->correction, v = lock->velocity;
    lock->correction =
        gt_vec_add(gt_vec_scale(x, r * r * (1 + 2 * s)), gt_vec_scale(v, r * r * dt));
    lock->velocity =
        gt_vec_add(gt_vec_scale(x, -6 * s * r / span), gt_vec_scale(v, r * (1 - 3 * s)));
    lock->releasing = span - dt;
}

static void let_go(gt_lock *lock, double seconds) {
    double most = seconds > 0 ? OVERSHOOT / seconds : 0;
    gt_vec slide = gt_vec_at_most(gt_vec_flat(lock->velocity),
                                  most * gt_vec_length(gt_vec_flat(lock->correction)));
    double spin = most * fabs(lock->correction.y);
    lock->velocity = (gt_vec){slide.x, gt_clamp(lock->velocity.y, -spin, spin), slide.z};
    lock->releasing = seconds;
}

static void remember(const gt_locking *l, int index, const gt_limb *limb) {
    gt_lock *lock = &l->locks->feet[index];
    for (int i = 0; i < l->legs->legs[index].point_count; i++)
        lock->points[i] =
            gt_affine_point(&l->to_world, gt_vec_add(gt_limb_turned(limb, i), limb->shift));
    double t = lock->correction.y; /* only the direction of the side counts */
    lock->side = gt_affine_vector(
        &l->to_world, gt_vec_turn(gt_vec_flat(limb->side), (gt_sincos){2 * t, 1 - t * t}));
}

/* Whether a foot is to be locked in this pose. */
static bool is_wanted(gt_lock *lock, bool planted, double dt) {
    if (lock->hold == GAIT_HOLD_AUTO) return planted;
    bool wanted = lock->hold == GAIT_HOLD_LOCKED;
    lock->calling -= dt;
    if (lock->calling <= 0) lock->hold = GAIT_HOLD_AUTO, lock->calling = 0;
    return wanted;
}

/* Returns the height of the foot's ground above the actor. */
static double adjust_foot(const gt_locking *l, int index, gt_stance *stance) {
    gait_locks *locks = l->locks;
    gt_lock *lock = &locks->feet[index];
    uint32_t bit = 1U << index;
    double dt = gt_max(l->dt, 0);
    bool was = locks->locked & bit, is = is_wanted(lock, l->planted & bit, dt);
    bool fits = l->ground || (locks->fitted | locks->grounded) & bit;
    locks->locked ^= was == is ? 0 : bit;
    if (was && !is) let_go(lock, l->legs->options.release);
    if (!(was && is)) fade(lock, dt);
    if (!is && !fits && lock->releasing == 0) return 0;
    gt_limb *limb = gt_stance_read(stance, index);
    if (was && is) {
        hold(l, index, limb);
    } else {
        limb->shift = gt_vec_flat(lock->correction);
        limb->turn = turn_of(l, index, lock->correction.y);
    }
    if (is) remember(l, index, limb);
    if (!is && lock->releasing > 0) { /* the pelvis does not follow a foot through the air */
        double left = lock->releasing / l->legs->options.release;
        limb->grip = left * left * (3 - 2 * left);
    }
    return fits ? gt_ground_fit(l, index, limb) : 0;
}

static bool has_jumped(const gt_locking *l) {
    gt_vec way = gt_locking_local(l, l->locks->actor);
    double most = l->legs->options.teleport;
    return !l->locks->started || l->dt < 0 || !(gt_vec_dot(way, way) <= most * most);
}

static void forget(const gait_legs *legs, gait_locks *locks) {
    locks->locked = locks->grounded = locks->fitted = 0;
    for (int i = 0; i < legs->count; i++)
        locks->feet[i] = (gt_lock){.hold = locks->feet[i].hold, .calling = locks->feet[i].calling};
}

void gt_lock_feet(gt_locking *l, gait_pose *pose) {
    gt_stance stance;
    if (!gt_affine_invert(&l->to_world, &l->from_world) ||
        !gt_stance_begin(&stance, l->legs, pose)) {
        gait_locks_reset(l->locks);
        return;
    }
    l->fresh = has_jumped(l);
    if (l->fresh) forget(l->legs, l->locks);
    double rise = INFINITY; /* the pelvis goes with the lowest foot, and the other legs bend */
    for (int i = 0; i < l->legs->count; i++)
        rise = gt_min(rise, adjust_foot(l, i, &stance));
    gt_stance_solve(&stance, rise, gt_stance_drop(&stance, rise));
    l->locks->actor = l->to_world.origin;
    l->locks->started = 1;
}
