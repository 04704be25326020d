/* A foot that is let go returns to the pose along a cubic. The rest of a cubic is that same cubic,
 * so the frame rate does not matter. */
#include "adjust/locks.h"

void gt_lock_release(gt_lock *lock, float seconds) {
    gt_quad x = gt_kept_get(&lock->correction), v = gt_kept_get(&lock->velocity);
    float most = seconds > 0 ? GT_OVERSHOOT / seconds : 0, spin = most * fabsf(GT_Y(x));
    gt_quad kept = gt_quad_at_most(gt_quad_flat(v), most * gt_quad_length(gt_quad_flat(x)));
    GT_Y(kept) = gt_fmin(gt_fmax(GT_Y(v), -spin), spin);
    gt_kept_set(&lock->velocity, kept);
    lock->releasing = seconds;
}

void gt_lock_fade(gt_lock *lock, float dt) {
    float span = lock->releasing;
    if (dt >= span) {
        lock->correction = lock->velocity = (gt_kept){{0}};
        lock->releasing = 0;
        return;
    }
    float s = dt / span, r = 1 - s;
    gt_quad x = gt_kept_get(&lock->correction), v = gt_kept_get(&lock->velocity);
    gt_kept_set(&lock->correction,
                gt_quad_along(gt_quad_scale(x, r * r * (1 + 2 * s)), v, r * r * dt));
    gt_kept_set(&lock->velocity,
                gt_quad_along(gt_quad_scale(x, -6 * s * r / span), v, r * (1 - 3 * s)));
    lock->releasing = span - dt;
}
