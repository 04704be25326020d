/* Fits feet to the host's ground. A slope is followed exactly; only steps are smoothed. */
#include "adjust/locks.h"

static const float SETTLING = 0.05F; /* seconds in which a step in the ground shrinks e times */
static const float STEEPEST =
    0.7F; /* the sine of 45 degrees: a steeper face is an edge or a wall */
static const float SETTLED = 1e-6F; /* heights, or radians: less is left of a fit that has ended */

/* Near enough to exp(-x), and falling to 0 for any x. */
static float decay(float x) {
    return 1 / (1 + x * (1 + x * (0.5F + x * (1.0F / 6))));
}

static float upright_of(gt_quad lean) {
    return sqrtf(1 - gt_quad_dot(lean, lean));
}

static gt_quad lean_of(const gt_locking *l, int leg) {
    gt_quad lean = gt_axes_vector(&l->in, gt_kept_get(&l->locks->feet[leg].lean));
    return gt_quad_at_most(gt_quad_flat(lean), STEEPEST);
}

gt_quad gt_ground_tilt(const gt_locking *l, int leg) {
    if (l->legs->legs[leg].kind == GT_LEG_FOOTLESS) return GT_NO_TURN;
    gt_quad lean = lean_of(l, leg);
    return gt_turn_unit(GT_QUAD(GT_Z(lean), 0, -GT_X(lean), 1 + upright_of(lean)));
}

static gt_vec in_world(const gt_locking *l, gt_quad point, float height) {
    return gt_vec_add(l->actor,
                      gt_quad_vec(gt_quad_along(gt_axes_vector(&l->out, point), l->out.y, height)));
}

/* Finds the ground at a point of the actor's plane. An answer that makes no sense is no ground. */
static bool ask(const gt_locking *l, gt_quad point, float *height, gt_quad *lean) {
    float reach = (float)l->legs->options.max_step;
    gt_vec to = in_world(l, point, -reach), found = to, given = {0, 0, 0};
    if (!l->ground->find(l->ground->context, in_world(l, point, reach), to, &found, &given))
        return false;
    float above = GT_Y(gt_axes_vector(&l->in, gt_quad_from(gt_vec_sub(found, l->actor))));
    if (!(fabsf(above) <= reach)) return false;
    *height = above;
    gt_quad normal = gt_axes_vector(&l->in, gt_quad_from(given));
    gt_quad flat = gt_quad_scale(gt_quad_flat(normal), 1 / gt_quad_length(normal));
    if (GT_Y(normal) > 0 && gt_quad_dot(flat, flat) <= STEEPEST * STEEPEST) *lean = flat;
    return true;
}

/* How high the ground would be at `point`, had it gone on as it slopes. */
static float foreseen(const gt_locking *l, const gt_lock *lock, gt_quad point, gt_quad lean) {
    gt_quad last = gt_axes_point(&l->in, gt_kept_get(&lock->ground));
    return GT_Y(last) - gt_quad_dot(lean, gt_quad_sub(point, last)) / upright_of(lean);
}

/* Brings a foot's rise and its lean, which was `leant`, towards the ground's at `point`. */
static void settle(const gt_locking *l, int leg, gt_quad point, gt_quad leant) {
    gait_locks *locks = l->locks;
    gt_lock *lock = &locks->feet[leg];
    uint32_t bit = 1U << leg;
    gt_quad lean = GT_QUAD_ZERO;
    float rise = 0, kept = l->fresh ? 0 : decay((float)l->dt / SETTLING);
    bool found = l->ground && ask(l, point, &rise, &lean);
    float before = found && locks->grounded & bit ? foreseen(l, lock, point, lean) : lock->rise;
    rise += (before - rise) * kept;
    lean = gt_quad_along(lean, gt_quad_sub(leant, lean), kept);
    bool fitted = fabsf(rise) > SETTLED * (float)l->legs->skeleton->height ||
                  gt_quad_dot(lean, lean) > SETTLED * SETTLED;
    lock->rise = fitted ? rise : 0;
    gt_kept_set(&lock->lean, fitted ? gt_axes_vector(&l->out, lean) : GT_QUAD_ZERO);
    gt_kept_set(&lock->ground, gt_quad_along(gt_axes_vector(&l->out, point), l->out.y, lock->rise));
    locks->grounded = found ? locks->grounded | bit : locks->grounded & ~bit;
    locks->fitted = fitted ? locks->fitted | bit : locks->fitted & ~bit;
}

float gt_ground_fit(const gt_locking *l, int leg, gt_limb *limb) {
    int ball = l->legs->legs[leg].ball;
    gt_quad turned = gt_limb_turned(limb, ball), leant = lean_of(l, leg);
    settle(l, leg, gt_quad_flat(gt_quad_add(turned, limb->shift)), leant);
    float rise = l->locks->feet[leg].rise;
    /* The ball is as far from the slope as it was from level ground. */
    float lift = rise + GT_Y(limb->points[ball]) / upright_of(leant) - GT_Y(turned);
    limb->shift = gt_quad_add(limb->shift, GT_QUAD(0, lift, 0, 0));
    return rise;
}
