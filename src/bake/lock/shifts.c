/* How far to shift a foot at each time. In each contact the shift undoes the slide,
 * about its middle; in the air it goes smoothly from one contact's to the next's. A loop is laid
 * out three times over and its middle lap kept, so the seam is like any other time. */
#include "bake/lock/stages.h"

static const double EASING = 0.8; /* of the release: how long a shift's velocity lasts in the air */
/* In heights: how far that velocity may carry it, besides a few times the shift itself. */
static const double OVERSHOOT = 0.1;

/* The furthest that a foot is shifted, as a fraction of its leg's length. More looks like a lunge.
 */
static const double LUNGE = 0.25;

typedef struct plan {
    const gt_lock_clip *clip;
    const gt_foot_step *steps;
    int leg;
    gt_vec *shifts;
    int lap, count; /* steps in one lap, and in all */
    double yaw;     /* of a lap */
} plan;

static double time_at(const plan *p, int k) {
    const float *times = p->clip->times;
    int laps = k / p->lap;
    return times[k % p->lap] + laps * ((double)times[p->lap] - times[0]);
}

static bool is_held(const plan *p, int k) {
    return p->steps[k % p->lap].held;
}

static gt_vec slide_at(const plan *p, int k) {
    int from_middle = k / p->lap - (p->count > p->lap);
    const gt_foot_step *step = &p->steps[k % p->lap];
    return gt_vec_turn(gt_vec_from(step->points[step->pivot].slide),
                       gt_sin_cos(from_middle * p->yaw));
}

/* A contact that slides too far to be held keeps an even fraction of its slide. */
static void hold(const plan *p, int first, int end) {
    gt_vec sum = {0, 0, 0}, low = sum, high = sum;
    for (int k = first; k < end; k++) {
        sum = gt_vec_sub(sum, slide_at(p, k));
        p->shifts[k + 1] = sum;
        low = (gt_vec){gt_min(low.x, sum.x), 0, gt_min(low.z, sum.z)};
        high = (gt_vec){gt_max(high.x, sum.x), 0, gt_max(high.z, sum.z)};
    }
    gt_vec middle = gt_vec_lerp(low, high, 0.5);
    double furthest = gt_vec_distance(middle, high), most = p->clip->legs->options.max_slip;
    if (p->clip->lengths[p->leg] > 0) most = gt_min(most, LUNGE * p->clip->lengths[p->leg]);
    double strength = furthest > most ? most / furthest : 1;
    for (int k = first; k <= end; k++)
        p->shifts[k] = gt_vec_scale(gt_vec_sub(p->shifts[k], middle), strength);
}

/* Adds the shift at `edge`, dying away in a direction until `stop`. Where two such meet,
 * they make one cubic. */
static void spread(const plan *p, int edge, int direction, int stop) {
    double start = time_at(p, edge), gap = fabs(time_at(p, stop) - start);
    double release = p->clip->legs->options.release,
           step = fabs(start - time_at(p, edge - direction));
    double span = gt_min(gap, 2 * release), easing = gt_min(gap, EASING * release);
    gt_vec shift = p->shifts[edge];
    gt_vec velocity =
        gt_vec_scale(gt_vec_sub(shift, p->shifts[edge - direction]), step > 0 ? 1 / step : 0);
    double strays = gt_vec_length(velocity) * easing,
           most = GT_OVERSHOOT * gt_vec_length(shift) + OVERSHOOT * p->clip->skeleton.height;
    if (strays > most) velocity = gt_vec_scale(velocity, most / strays);
    for (int k = edge + direction; k != stop; k += direction) {
        double t = fabs(time_at(p, k) - start);
        if (!(t < span)) return;
        double left = 1 - t / span, eased = gt_max(1 - t / easing, 0);
        p->shifts[k] = gt_vec_add(p->shifts[k], gt_vec_scale(shift, left * left * (3 - 2 * left)));
        p->shifts[k] = gt_vec_add(p->shifts[k], gt_vec_scale(velocity, t * eased * eased));
    }
}

static int end_of_run(const plan *p, int first) {
    int end = first + 1;
    while (end < p->count && is_held(p, end) == is_held(p, first))
        end++;
    return end;
}

static void make_plan(const plan *p) {
    for (int first = 0; first < p->count; first = end_of_run(p, first))
        if (is_held(p, first)) hold(p, first, end_of_run(p, first));
    for (int first = 0; first < p->count; first = end_of_run(p, first)) {
        if (is_held(p, first)) continue;
        int end = end_of_run(p, first);
        if (first > 0) spread(p, first, 1, end);
        if (end < p->count) spread(p, end, -1, first);
    }
}

gait_status gt_lock_plan_shifts(const gt_lock_clip *clip, int leg, gait_error *error) {
    const gait_summary *summary = &clip->analysis->summary;
    gt_foot_step *steps = gt_lock_steps(clip, leg);
    int lap = clip->count - 1;
    plan p = {clip, steps, leg, NULL, lap, lap, summary->cycle_rotation};
    bool unrolled = summary->loops && end_of_run(&p, 0) < lap;
    if (unrolled) p.count = 3 * lap;
    p.shifts = GT_ARENA_NEW(clip->arena, gt_vec, p.count + 1);
    if (!p.shifts) return GT_NO_MEMORY(error);
    make_plan(&p);
    /* A foot that never lifts in a loop must slide to where the next lap starts. */
    const gt_vec *shifts = p.shifts + (unrolled ? lap : 0);
    gt_vec gap = gt_vec_sub(gt_vec_turn(shifts[0], gt_sin_cos(p.yaw)), shifts[lap]);
    for (int k = 0; k <= lap; k++) {
        double fraction = summary->loops ? (clip->times[k] - summary->from) / summary->duration : 0;
        gt_vec shift = gt_vec_add(shifts[k], gt_vec_scale(gap, fraction));
        steps[k].shift = gt_vec_turn(shift, gt_sin_cos(-gt_lock_lap_yaw(clip, k)));
    }
    return GAIT_OK;
}
