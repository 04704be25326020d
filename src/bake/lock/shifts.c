/* Plans each foot's shift at every key, and eases it where it causes artifacts. During a contact,
 * the shift cancels the slide around the slide's midpoint. In the air, it blends from one contact's
 * shift to the next. A loop is unrolled three times and the middle lap is kept, so the seam needs
 * no special case. */
#include "bake/lock/stages.h"

/* A shift's velocity dies away in the air over this fraction of the release time. */
static const double SHIFT_VELOCITY_FRACTION = 0.8;
/* That velocity may carry the foot this many character heights, plus a few times the shift
 * itself. */
static const double MAX_SHIFT_OVERSHOOT = 0.1;

/* The largest shift, as a fraction of the leg's length. More looks like a lunge. */
static const double MAX_SHIFT_FRACTION = 0.25;

typedef struct shift_plan {
    const gt_lock_clip *clip;
    const gt_foot_step *steps;
    int leg;
    gt_vec *shifts;
    int lap, count; /* The steps in one lap, and in all laps. */
    double yaw;     /* The yaw of one lap. */
} shift_plan;

static double unrolled_time(const shift_plan *plan, int k) {
    const float *times = plan->clip->times;
    int laps = k / plan->lap;
    return times[k % plan->lap] + laps * ((double)times[plan->lap] - times[0]);
}

static bool is_step_locked(const shift_plan *plan, int k) {
    return plan->steps[k % plan->lap].locked;
}

static gt_vec unrolled_slide(const shift_plan *plan, int k) {
    int from_middle = k / plan->lap - (plan->count > plan->lap);
    const gt_foot_step *step = &plan->steps[k % plan->lap];
    return gt_vec_rotate_yaw(gt_vec_from(step->points[step->pivot].slide),
                             gt_sin_cos(from_middle * plan->yaw));
}

/* Sets the shifts of one contact. If it slides too far to lock, the same fraction of the slide is
 * removed throughout. */
static void cancel_contact_slide(const shift_plan *plan, int first, int end) {
    gt_vec sum = {0, 0, 0};
    gt_vec low = sum;
    gt_vec high = sum;
    for (int k = first; k < end; k++) {
        sum = gt_vec_sub(sum, unrolled_slide(plan, k));
        plan->shifts[k + 1] = sum;
        low = (gt_vec){gt_min(low.x, sum.x), 0, gt_min(low.z, sum.z)};
        high = (gt_vec){gt_max(high.x, sum.x), 0, gt_max(high.z, sum.z)};
    }
    gt_vec middle = gt_vec_lerp(low, high, 0.5);
    double furthest = gt_vec_distance(middle, high);
    double most = plan->clip->legs->options.max_slip;
    if (plan->clip->lengths[plan->leg] > 0)
        most = gt_min(most, MAX_SHIFT_FRACTION * plan->clip->lengths[plan->leg]);
    double strength = furthest > most ? most / furthest : 1;
    for (int k = first; k <= end; k++)
        plan->shifts[k] = gt_vec_scale(gt_vec_sub(plan->shifts[k], middle), strength);
}

/* Fades out the shift at key `edge`, going in one direction until key `stop`. The fades from two
 * neighbouring contacts add up to one cubic Hermite curve. */
static void fade_out_shift(const shift_plan *plan, int edge, int direction, int stop) {
    double start = unrolled_time(plan, edge);
    double gap = fabs(unrolled_time(plan, stop) - start);
    double release = plan->clip->legs->options.release;
    double step = fabs(start - unrolled_time(plan, edge - direction));
    double span = gt_min(gap, 2 * release);
    double easing = gt_min(gap, SHIFT_VELOCITY_FRACTION * release);
    gt_vec shift = plan->shifts[edge];
    gt_vec velocity =
        gt_vec_scale(gt_vec_sub(shift, plan->shifts[edge - direction]), step > 0 ? 1 / step : 0);
    double strays = gt_vec_length(velocity) * easing;
    double most = GT_MAX_RELEASE_OVERSHOOT * gt_vec_length(shift) +
                  MAX_SHIFT_OVERSHOOT * plan->clip->skeleton.height;
    if (strays > most) velocity = gt_vec_scale(velocity, most / strays);
    for (int k = edge + direction; k != stop; k += direction) {
        double t = fabs(unrolled_time(plan, k) - start);
        if (!(t < span)) return;
        double left = 1 - t / span;
        double eased = gt_max(1 - t / easing, 0);
        plan->shifts[k] =
            gt_vec_add(plan->shifts[k], gt_vec_scale(shift, left * left * (3 - 2 * left)));
        plan->shifts[k] = gt_vec_add(plan->shifts[k], gt_vec_scale(velocity, t * eased * eased));
    }
}

static int end_of_lock_run(const shift_plan *plan, int first) {
    int end = first + 1;
    while (end < plan->count && is_step_locked(plan, end) == is_step_locked(plan, first))
        end++;
    return end;
}

static void fill_shift_plan(const shift_plan *plan) {
    for (int first = 0; first < plan->count; first = end_of_lock_run(plan, first))
        if (is_step_locked(plan, first))
            cancel_contact_slide(plan, first, end_of_lock_run(plan, first));
    for (int first = 0; first < plan->count; first = end_of_lock_run(plan, first)) {
        if (is_step_locked(plan, first)) continue;
        int end = end_of_lock_run(plan, first);
        if (first > 0) fade_out_shift(plan, first, 1, end);
        if (end < plan->count) fade_out_shift(plan, end, -1, first);
    }
}

gait_status gt_lock_plan_shifts(const gt_lock_clip *clip, int leg, gait_error *error) {
    const gait_summary *summary = &clip->analysis->summary;
    gt_foot_step *steps = gt_lock_steps(clip, leg);
    int lap = clip->count - 1;
    shift_plan plan = {clip, steps, leg, NULL, lap, lap, summary->cycle_rotation};
    bool unrolled = summary->loops && end_of_lock_run(&plan, 0) < lap;
    if (unrolled) plan.count = 3 * lap;
    plan.shifts = GT_ARENA_NEW(clip->arena, gt_vec, plan.count + 1);
    if (!plan.shifts) return GT_NO_MEMORY(error);
    fill_shift_plan(&plan);
    /* A foot that never lifts in a loop has to slide to where the next lap starts. */
    const gt_vec *shifts = plan.shifts + (unrolled ? lap : 0);
    gt_vec gap = gt_vec_sub(gt_vec_rotate_yaw(shifts[0], gt_sin_cos(plan.yaw)), shifts[lap]);
    for (int k = 0; k <= lap; k++) {
        double fraction = summary->loops ? (clip->times[k] - summary->from) / summary->duration : 0;
        gt_vec shift = gt_vec_add(shifts[k], gt_vec_scale(gap, fraction));
        steps[k].shift = gt_vec_rotate_yaw(shift, gt_sin_cos(-gt_lock_lap_yaw(clip, k)));
    }
    return GAIT_OK;
}

/* Easing. It weakens the shifts near the keys that have artifacts, and keeps the rest. */

/* An abrupt shift is smoothed with the first radius, up to the second distance from the artifact.
 * Both are in seconds. */
static const double EASE_SMOOTHING_RADIUS = 0.045;
static const double EASE_SMOOTHING_REACH = 0.06;

/* A shift that is too large loses this fraction, fading out over this many seconds. The fade is
 * slow, because it makes a locked foot slide. */
static const double EASE_SHRINK_FRACTION = 0.2;
static const double EASE_SHRINK_REACH = 0.25;

static void weigh_near_artifacts(const gt_lock_clip *clip, const uint8_t *artifacts,
                                 gt_artifact kind, double radius, double *weights) {
    for (int k = 0; k < clip->count; k++)
        if (artifacts[k] & kind) gt_lock_bump(clip, k, 1, radius, weights);
}

gait_status gt_lock_ease(const gt_lock_clip *clip, int leg, const uint8_t *artifacts,
                         gt_arena *scratch, gait_error *error) {
    enum { ABRUPT, FAR, X, Z, SMOOTH_X, SMOOTH_Z, ROWS };
    double *rows[ROWS];
    for (int i = 0; i < ROWS; i++) {
        rows[i] = GT_ARENA_NEW(scratch, double, clip->count);
        if (!rows[i]) return GT_NO_MEMORY(error);
    }
    weigh_near_artifacts(clip, artifacts, GT_ARTIFACT_ABRUPT, EASE_SMOOTHING_REACH, rows[ABRUPT]);
    weigh_near_artifacts(clip, artifacts, GT_ARTIFACT_TOO_FAR, EASE_SHRINK_REACH, rows[FAR]);
    gt_foot_step *steps = gt_lock_steps(clip, leg);
    for (int k = 0; k < clip->count; k++) {
        rows[X][k] = steps[k].shift.x;
        rows[Z][k] = steps[k].shift.z;
    }
    gt_lock_smooth(clip, rows[X], EASE_SMOOTHING_RADIUS, rows[SMOOTH_X]);
    gt_lock_smooth(clip, rows[Z], EASE_SMOOTHING_RADIUS, rows[SMOOTH_Z]);
    for (int k = 0; k < clip->count; k++) {
        gt_vec smooth = {rows[SMOOTH_X][k], 0, rows[SMOOTH_Z][k]};
        steps[k].shift = gt_vec_scale(gt_vec_lerp(steps[k].shift, smooth, rows[ABRUPT][k]),
                                      1 - EASE_SHRINK_FRACTION * rows[FAR][k]);
    }
    return GAIT_OK;
}
