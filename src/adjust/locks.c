/* The public face of foot locks: checks their input, and steers them between poses. */
#include "adjust/locks.h"

#include "core/sized.h"
#include "motion/delta.h"
#include "move/space.h"

GT_NO_TAIL_PADDING(gait_footing, unused);

static const gait_footing DEFAULTS = {.size = sizeof DEFAULTS, .scale = 1};

void gait_footing_init(gait_footing *footing, size_t size) {
    gt_sized_init(footing, size, &DEFAULTS, sizeof DEFAULTS);
}

size_t gait_locks_size(const gait_legs *legs) {
    return sizeof(gait_locks) + (size_t)gait_legs_count(legs) * sizeof(gt_lock);
}

gait_status gait_lock_feet(const gait_legs *legs, gait_locks *locks, const gait_footing *footing,
                           gait_pose *pose, gait_error *error) {
    GT_TRY(gt_legs_check_pose(legs, pose, error));
    if (!locks || !footing) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no locks, or no footing");
    gait_footing given = DEFAULTS;
    GT_TRY(gt_sized_read(&given, sizeof given, footing, "gait_footing", error));
    if (!gt_delta_finite(given.actor) || !isfinite(given.dt))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the actor's place or dt is not finite");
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

static gait_status check_leg(const gait_legs *legs, const gait_locks *locks, int leg,
                             gait_error *error) {
    if (!legs || !locks) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no legs, or no locks");
    return leg == GAIT_ALL_LEGS ? GAIT_OK : gt_legs_check_index(legs, leg, error);
}

gait_status gait_locks_hold(const gait_legs *legs, gait_locks *locks, int leg, gait_hold hold,
                            double seconds, gait_error *error) {
    GT_TRY(check_leg(legs, locks, leg, error));
    if ((unsigned)hold > GAIT_HOLD_RELEASED)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no hold %d", (int)hold);
    if (!(seconds >= 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a hold of %g seconds; it must be 0 or more",
                       seconds);
    for (int i = 0; i < legs->count; i++) {
        if (leg != GAIT_ALL_LEGS && leg != i) continue;
        locks->feet[i].hold = (int32_t)hold;
        locks->feet[i].calling = seconds;
    }
    return GAIT_OK;
}

static void turn_kept(gt_kept *kept, gt_quad turn, gt_quad shift) {
    gt_kept_set(kept, gt_quad_add(gt_turn_apply(turn, gt_kept_get(kept)), shift));
}

static void carry(gt_lock *lock, gt_quad turn, gt_quad shift) {
    for (int i = 0; i < GT_MAX_POINTS; i++)
        turn_kept(&lock->points[i], turn, shift);
    turn_kept(&lock->ground, turn, shift);
    turn_kept(&lock->side, turn, GT_QUAD_ZERO);
    turn_kept(&lock->lean, turn, GT_QUAD_ZERO);
}

static bool is_usable(gait_place place) {
    return gt_vec_finite(place.position) && gt_quat_usable(gt_quat_from_doubles(place.rotation));
}

gait_status gait_locks_carry(const gait_legs *legs, gait_locks *locks, int leg, gait_place from,
                             gait_place to, gait_error *error) {
    GT_TRY(check_leg(legs, locks, leg, error));
    if (!is_usable(from) || !is_usable(to))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the platform's place is not finite, or its rotation is zero");
    gt_quat turn = gt_quat_mul(gt_quat_unit(gt_quat_from_doubles(to.rotation)),
                               gt_quat_inverse(gt_quat_unit(gt_quat_from_doubles(from.rotation))));
    gt_vec carried =
        gt_vec_add(to.position, gt_quat_apply(turn, gt_vec_sub(locks->actor, from.position)));
    /* With all its feet goes the actor's last place, so that a fast platform is no teleport. */
    if (leg == GAIT_ALL_LEGS) locks->actor = carried;
    gt_vec shift = gt_vec_sub(carried, locks->actor);
    if (!(gt_vec_length(shift) < GT_FURTHEST)) gait_locks_reset(locks);
    for (int i = 0; i < legs->count && locks->started; i++)
        if (leg == GAIT_ALL_LEGS || leg == i)
            carry(&locks->feet[i], gt_turn_from(turn), gt_quad_from(shift));
    return GAIT_OK;
}

void gait_locks_reset(gait_locks *locks) {
    if (locks) locks->started = locks->locked = 0;
}

uint32_t gait_locks_locked(const gait_locks *locks) {
    return locks ? locks->locked : 0;
}
