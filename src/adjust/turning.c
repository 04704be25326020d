/* Keeps legs natural while the actor turns over planted feet: bends each foot's path along the
 * turn, and moves feet aside where legs would cross. body.c does the rest, by pivoting the body on
 * the feet that bear it. */
#include "adjust/locks.h"

/* The tangent of half the angle that a foot's path is bent by at most, at each of its ends. */
static const float MAX_PATH_BEND = 0.15F;

gt_float4 gt_warp_foot(const gt_path_warp *warp, const gt_leg *leg, const gt_limb *limb) {
    if (warp->stretch == 0 && warp->curvature == 0) return GT_FLOAT4_ZERO;
    /* The path of the ball of the foot is warped, because the ball stands still while the heel
     * rises. */
    float middle = gt_float4_dot(gt_float4_from(leg->middle), warp->unturned);
    float ahead = gt_float4_dot(limb->points[leg->ball], warp->along) - middle;
    gt_float4 shift = gt_float4_scale(warp->along, warp->stretch * ahead);
    if (warp->curvature == 0) return shift;
    /* The body will be over this foot once it has turned by curvature * ahead. The foot goes where
     * the middle of its path will then be: along the chord of the arc, and rotated by all of it. */
    float tangent = 0.5F * warp->curvature * ahead;
    tangent /= sqrtf(1 + tangent * tangent / (MAX_PATH_BEND * MAX_PATH_BEND));
    gt_float4 ankle = gt_float4_add_scaled(limb->points[0], warp->along, -ahead);
    gt_float4 arm = gt_float4_add_scaled(ankle, warp->along, 0.5F * (1 + warp->stretch) * ahead);
    gt_float4 across = GT_FLOAT4(GT_Z(arm), 0, -GT_X(arm), 0);
    float sine = 2 * tangent / (1 + tangent * tangent);
    shift = gt_float4_add_scaled(shift, gt_float4_add_scaled(across, gt_float4_flat(arm), -tangent),
                                 sine);
    GT_Y(shift) = leg->kind == GT_LEG_FOOTLESS ? 0 : tangent;
    return shift;
}

/* Ankles stay this fraction of the distance between their hips apart, or as far as the clips have
 * them if that is less, give or take a margin in character heights. */
static const float NARROWEST_STANCE = 0.7F;
static const float STANCE_MARGIN = 0.01F;
/* A foot that is well behind the other may be further in, by this fraction of how far behind. That
 * saves a drifting actor's feet from being dragged, but in a pivot it would look crossed. */
static const float TRAILING_MARGIN_FRACTION = 0.08F;
/* In character heights a second. */
static const float FASTEST_DRAG_ASIDE = 0.8F;
static const float FASTEST_SWING_ASIDE = 2;

/* The fraction of a move apart that a foot makes. A free foot gives way to a held one, and of two
 * held feet, the one that was planted first, since it is the next to lift. */
static float fraction_given_way(const gt_locking *l, int index, int other) {
    const gt_lock *feet = l->locks->feet;
    if (feet[index].hold == GAIT_HOLD_LOCKED) return 0;
    if (feet[other].hold == GAIT_HOLD_LOCKED) return 1;
    bool held = l->held >> index & 1;
    if (held != (l->held >> other & 1)) return held ? 0 : 1;
    if (!held || feet[index].locked_seconds == feet[other].locked_seconds) return 0.5F;
    return feet[index].locked_seconds > feet[other].locked_seconds ? 1 : 0;
}

/* The vector from another hip to a limb's own. The pelvis swings with each step, which would make a
 * long stride look wide. So while the travel is more ahead than sideways, it is made square to
 * that. */
static gt_float4 across_hips(const gt_locking *l, const gt_limb *limb, const gt_limb *other) {
    gt_float4 across = gt_float4_flat(gt_float4_sub(limb->hip, other->hip));
    float along = gt_float4_dot(across, l->warp.along);
    float squared = gt_float4_dot(across, across);
    if (!(along * along < 0.5F * squared)) return across;
    return gt_float4_add_scaled(across, l->warp.along,
                                -along * gt_fmin(2 - 4 * along * along / squared, 1));
}

/* Returns the move of a foot that would uncross it from another, which is zero if they are not
 * crossed. */
static gt_float4 uncrossing_move(const gt_locking *l, const gt_limb *limb, const gt_limb *other) {
    gt_float4 outward = across_hips(l, limb, other);
    float shifted = gt_float4_dot(gt_float4_sub(limb->shift, other->shift), outward);
    if (!(shifted < 0)) return GT_FLOAT4_ZERO;
    float squared = gt_float4_dot(outward, outward);
    /* Distances are multiplied by the length of `outward`. */
    gt_float4 animated = gt_float4_sub(limb->points[0], other->points[0]);
    float spare = gt_fmax(gt_float4_dot(animated, outward) - NARROWEST_STANCE * squared, 0) +
                  STANCE_MARGIN * (float)l->legs->skeleton->height * sqrtf(squared) +
                  TRAILING_MARGIN_FRACTION * (1 - l->warp.balance) *
                      fabsf(GT_Y(gt_float4_cross(animated, outward)));
    if (!(spare + shifted < 0) || !isnormal(squared)) return GT_FLOAT4_ZERO;
    return gt_float4_scale(outward, -(spare + shifted) / squared);
}

/* Moves a foot aside, no faster than a foot can go. A free foot keeps the move in its correction,
 * so that it fades out like any other. */
static void move_foot_aside(gt_locking *l, gt_stance *stance, int index, gt_float4 move) {
    gt_limb *limb = &stance->limbs[index];
    gt_lock *lock = &l->locks->feet[index];
    bool held = l->held >> index & 1;
    float speed = held ? FASTEST_DRAG_ASIDE : FASTEST_SWING_ASIDE;
    move = gt_float4_clamp_length(move, speed * (float)l->legs->skeleton->height * l->smoothing_dt);
    limb->shift = gt_float4_add(limb->shift, move);
    gt_reach_limit(stance, index);
    if (held) {
        l->dragged |= 1U << index;
        return;
    }
    gt_float4_store(&lock->correction, gt_float4_add(gt_float4_load(&lock->correction), move));
    if (lock->step_height == 0)
        lock->release_seconds = gt_fmax(lock->release_seconds, (float)l->legs->options.release);
}

void gt_keep_legs_apart(gt_locking *l, gt_stance *stance) {
    const gt_leg *legs = l->legs->legs;
    for (int i = 0; i < l->legs->count; i++) {
        int other = legs[i].neighbor;
        if (other == GAIT_NONE || (other < i && legs[other].neighbor == i) ||
            legs[i].bone_count == 0 || legs[other].bone_count == 0)
            continue;
        gt_float4 move = uncrossing_move(l, &stance->limbs[i], &stance->limbs[other]);
        if (GT_X(move) == 0 && GT_Z(move) == 0) continue;
        for (int side = 0; side < 2; side++) {
            int index = side ? other : i;
            float fraction = fraction_given_way(l, index, side ? i : other);
            if (fraction > 0)
                move_foot_aside(l, stance, index,
                                gt_float4_scale(move, side ? -fraction : fraction));
        }
    }
}
