/* Decides when a locked foot takes a step of its own, back to where it is animated: to settle after
 * a stop or a turn on the spot, or to let go early when its leg runs out of reach. */
#include "adjust/locks.h"

/* A standing foot steps once it is this far from its animated position, in character heights, or at
 * this angle to it: the tangent of half of 18 degrees. */
static const float STEP_DISTANCE = 0.025F;
static const float STEP_TWIST = 0.158F;

/* A foot stands once its animation has been nearly still for this many seconds. */
static const float STANDING_SECONDS = 0.08F;

/* Feet that are dragged as far as they may go are equally urgent, so rounding must not choose. */
static const float URGENCY_TIE = 1.001F;

/* A step's height is this fraction of its length, within limits in character heights. */
static const float STEP_HEIGHT_FRACTION = 0.2F;
static const float MIN_STEP_HEIGHT = 0.016F;
static const float MAX_STEP_HEIGHT = 0.03F;

/* Hips farther apart than this, in character heights, along both axes, are a diagonal pair. */
static const double DIAGONAL_HIPS_DISTANCE = 0.03;

/* Above 1 if a standing foot should step. */
static float step_urgency(const gt_locking *l, const gt_lock *lock) {
    gt_float4 correction = gt_float4_load(&lock->correction);
    float distance = gt_float4_length(gt_float4_flat(correction));
    return gt_fmax(distance / (STEP_DISTANCE * (float)l->legs->skeleton->height),
                   fabsf(GT_Y(correction)) / STEP_TWIST);
}

/* An animal moves diagonal feet together. Two legs always step one at a time. */
static bool may_step_together(const gait_legs *legs, int a, int b) {
    gt_vec apart = gt_vec_sub(legs->legs[a].home, legs->legs[b].home);
    return legs->count >= 4 &&
           gt_min(fabs(apart.x), fabs(apart.z)) > DIAGONAL_HIPS_DISTANCE * legs->skeleton->height;
}

/* Whether other feet bear the body. In a walk only the foot that has been down longest may go,
 * because the clip is about to lift it anyway. */
static bool is_free_to_step(const gt_locking *l, int index, bool standing) {
    const gait_locks *locks = l->locks;
    for (int i = 0; i < l->legs->count; i++) {
        if (i == index) continue;
        if (locks->feet[i].step_height > 0 && !may_step_together(l->legs, i, index)) return false;
        if (!standing && locks->locked >> i & 1 &&
            locks->feet[i].locked_seconds > locks->feet[index].locked_seconds)
            return false;
    }
    return (locks->locked & ~(1U << index)) != 0;
}

uint32_t gt_locks_stepping(const gait_legs *legs, const gait_locks *locks) {
    uint32_t stepping = 0;
    for (int i = 0; i < legs->count; i++)
        stepping |= (uint32_t)(locks->feet[i].step_height > 0) << i;
    return stepping;
}

int gt_choose_step(const gt_locking *l, float *height) {
    int chosen = GAIT_NONE;
    float most = 1;
    for (int i = 0; i < l->legs->count; i++) {
        const gt_lock *lock = &l->locks->feet[i];
        bool standing = lock->still_seconds >= STANDING_SECONDS;
        if (!((standing ? l->held : l->dragged) >> i & 1) || lock->hold != GAIT_HOLD_AUTO) continue;
        float urgency = step_urgency(l, lock);
        float margin = chosen == GAIT_NONE ? 1 : URGENCY_TIE;
        if (!(urgency > most * margin) || !is_free_to_step(l, i, standing)) continue;
        most = urgency;
        chosen = i;
    }
    float fraction = STEP_HEIGHT_FRACTION * STEP_DISTANCE * most;
    *height =
        gt_fclamp(fraction, MIN_STEP_HEIGHT, MAX_STEP_HEIGHT) * (float)l->legs->skeleton->height;
    return chosen;
}
