/* Gives up a little of a lock where it did harm, and keeps the rest of it. */
#include "bake/lock/smooth.h"
#include "bake/lock/stages.h"

/* In seconds: a sudden shift is smoothed over the first, as far as the second from the harm. */
static const double SMOOTHING = 0.045;
static const double SMOOTHED_AROUND = 0.06;

/* A shift that is too large loses this fraction, fading out over so many seconds. The fade is slow,
 * because it makes a held foot slide. */
static const double SHRINKING = 0.2;
static const double SHRUNK_AROUND = 0.25;

static void mark(const gt_lock_clip *clip, const uint8_t *harms, gt_harm kind, double radius,
                 double *weights) {
    for (int k = 0; k < clip->count; k++)
        if (harms[k] & kind) gt_lock_bump(clip, k, 1, radius, weights);
}

gait_status gt_lock_ease(const gt_lock_clip *clip, int leg, const uint8_t *harms, gt_arena *scratch,
                         gait_error *error) {
    enum { ABRUPT, FAR, X, Z, SMOOTH_X, SMOOTH_Z, ROWS };
    double *rows[ROWS];
    for (int i = 0; i < ROWS; i++) {
        rows[i] = GT_ARENA_NEW(scratch, double, clip->count);
        if (!rows[i]) return GT_NO_MEMORY(error);
    }
    mark(clip, harms, GT_HARM_ABRUPT, SMOOTHED_AROUND, rows[ABRUPT]);
    mark(clip, harms, GT_HARM_FAR, SHRUNK_AROUND, rows[FAR]);
    gt_foot_step *steps = gt_lock_steps(clip, leg);
    for (int k = 0; k < clip->count; k++) {
        rows[X][k] = steps[k].shift.x;
        rows[Z][k] = steps[k].shift.z;
    }
    gt_lock_smooth(clip, rows[X], SMOOTHING, rows[SMOOTH_X]);
    gt_lock_smooth(clip, rows[Z], SMOOTHING, rows[SMOOTH_Z]);
    for (int k = 0; k < clip->count; k++) {
        gt_vec smooth = {rows[SMOOTH_X][k], 0, rows[SMOOTH_Z][k]};
        steps[k].shift = gt_vec_scale(gt_vec_lerp(steps[k].shift, smooth, rows[ABRUPT][k]),
                                      1 - SHRINKING * rows[FAR][k]);
    }
    return GAIT_OK;
}
