/* Fits feet to the host's ground. A slope is followed exactly; only steps are smoothed. */
#include "adjust/locks.h"

static const double SETTLING = 0.05; /* seconds in which a step in the ground shrinks e times */
static const double STEEPEST =
    0.7; /* the sine of 45 degrees: a steeper face is an edge or a wall */
static const double SETTLED = 1e-6; /* heights, or radians: less is left of a fit that has ended */

static gt_vec normal_of(gt_vec lean) {
    return (gt_vec){lean.x, sqrt(1 - lean.x * lean.x - lean.z * lean.z), lean.z};
}

static gt_vec lean_of(const gt_locking *l, int leg) {
    gt_vec lean = gt_vec_flat(gt_affine_vector(&l->from_world, l->locks->feet[leg].lean));
    return gt_vec_at_most(lean, STEEPEST);
}

gt_quat gt_ground_tilt(const gt_locking *l, int leg) {
    if (l->legs->legs[leg].kind == GT_LEG_FOOTLESS) return GT_QUAT_IDENTITY;
    gt_vec normal = normal_of(lean_of(l, leg));
    return gt_quat_unit((gt_quat){normal.z, 0, -normal.x, 1 + normal.y});
}

/* Sets the height of `point`, and `lean`. An answer that makes no sense is no ground. */
static bool ask(const gt_locking *l, gt_vec *point, gt_vec *lean) {
    if (!l->ground) return false;
    double reach = l->legs->options.max_step;
    gt_vec from = gt_affine_point(&l->to_world, (gt_vec){point->x, reach, point->z});
    gt_vec to = gt_affine_point(&l->to_world, (gt_vec){point->x, -reach, point->z});
    gt_vec found = to, normal = {0, 0, 0};
    if (!l->ground->find(l->ground->context, from, to, &found, &normal)) return false;
    double height = gt_locking_local(l, found).y;
    if (!(fabs(height) <= reach)) return false;
    point->y = height;
    normal = gt_vec_unit(gt_affine_vector(&l->from_world, normal));
    if (normal.y > 0 && gt_vec_length(gt_vec_flat(normal)) <= STEEPEST) *lean = gt_vec_flat(normal);
    return true;
}

/* How high the ground would be at `point`, had it gone on as it slopes. */
static double foreseen(const gt_locking *l, const gt_lock *lock, gt_vec point, gt_vec lean) {
    gt_vec normal = normal_of(lean), last = gt_locking_local(l, lock->ground);
    return last.y - gt_vec_dot(lean, gt_vec_sub(point, last)) / normal.y;
}

static void settle(const gt_locking *l, int leg, gt_vec point) {
    gait_locks *locks = l->locks;
    gt_lock *lock = &locks->feet[leg];
    uint32_t bit = 1U << leg;
    gt_vec lean = {0, 0, 0};
    bool found = ask(l, &point, &lean);
    double before = found && locks->grounded & bit ? foreseen(l, lock, point, lean) : lock->rise;
    double kept = l->fresh ? 0 : gt_exp(-l->dt / SETTLING);
    point.y = gt_lerp(point.y, before, kept);
    lean = gt_vec_lerp(lean, lean_of(l, leg), kept);
    bool fitted =
        fabs(point.y) > SETTLED * l->legs->skeleton->height || gt_vec_length(lean) > SETTLED;
    lock->rise = fitted ? point.y : 0;
    lock->lean = gt_affine_vector(&l->to_world, gt_vec_scale(lean, fitted));
    lock->ground = gt_affine_point(&l->to_world, point);
    locks->grounded = found ? locks->grounded | bit : locks->grounded & ~bit;
    locks->fitted = fitted ? locks->fitted | bit : locks->fitted & ~bit;
}

double gt_ground_fit(const gt_locking *l, int leg, gt_limb *limb) {
    int ball = l->legs->legs[leg].ball;
    gt_vec turned = gt_limb_turned(limb, ball);
    double upright = normal_of(lean_of(l, leg)).y; /* as the foot was turned */
    settle(l, leg, gt_vec_flat(gt_vec_add(turned, limb->shift)));
    double rise = l->locks->feet[leg].rise;
    /* The ball is as far from the slope as it was from level ground. */
    limb->shift.y = rise + limb->points[ball].y / upright - turned.y;
    return rise;
}
