/* How far to shift a foot at each time. In each stay on the ground the shift undoes the slide,
 * about its middle; in the air it goes smoothly from one stay's to the next's. A loop is laid out
 * three times over and its middle lap kept, so the seam is like any other time. */
#include "bake/lock_job.h"

static const double EASING = 0.5; /* of the release: how long a shift's velocity lasts in the air */

typedef struct plan {
    const gt_lock_job *job;
    const gt_foot_step *steps;
    gt_vec *shifts;
    int lap, count; /* steps in one lap, and in all */
    double turn;    /* of a lap */
} plan;

static double time_at(const plan *p, int k) {
    const float *times = p->job->times;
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
                       gt_sin_cos(from_middle * p->turn));
}

/* A stay that slides further than max_slip keeps an even share of its slide. */
static void hold(const plan *p, int first, int end) {
    gt_vec sum = {0, 0, 0}, low = sum, high = sum;
    for (int k = first; k < end; k++) {
        sum = p->shifts[k + 1] = gt_vec_sub(sum, slide_at(p, k));
        low = (gt_vec){gt_min(low.x, sum.x), 0, gt_min(low.z, sum.z)};
        high = (gt_vec){gt_max(high.x, sum.x), 0, gt_max(high.z, sum.z)};
    }
    gt_vec middle = gt_vec_lerp(low, high, 0.5);
    double furthest = gt_vec_distance(middle, high), most = p->job->legs->options.max_slip;
    for (int k = first; k <= end; k++)
        p->shifts[k] =
            gt_vec_scale(gt_vec_sub(p->shifts[k], middle), furthest > most ? most / furthest : 1);
}

/* Adds the shift at `edge`, dying away in the direction `way` until `stop`. Where two such meet,
 * they make one cubic. */
static void spread(const plan *p, int edge, int way, int stop) {
    double start = time_at(p, edge), gap = fabs(time_at(p, stop) - start);
    double release = p->job->legs->options.release, step = fabs(start - time_at(p, edge - way));
    double span = gt_min(gap, 2 * release), easing = gt_min(gap, EASING * release);
    gt_vec shift = p->shifts[edge];
    gt_vec velocity =
        gt_vec_scale(gt_vec_sub(shift, p->shifts[edge - way]), step > 0 ? 1 / step : 0);
    double strays = gt_vec_length(velocity) * easing, most = GT_OVERSHOOT * gt_vec_length(shift);
    if (strays > most) velocity = gt_vec_scale(velocity, most / strays);
    for (int k = edge + way; k != stop; k += way) {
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

gait_status gt_lock_plan(gt_lock_job *job, int leg, gait_error *error) {
    const gait_summary *summary = &job->analysis->summary;
    gt_foot_step *steps = gt_lock_steps(job, leg);
    int lap = job->count - 1;
    plan p = {job, steps, NULL, lap, lap, summary->cycle_rotation};
    bool unrolled = summary->loops && end_of_run(&p, 0) < lap;
    if (unrolled) p.count = 3 * lap;
    p.shifts = GT_ARENA_NEW(job->arena, gt_vec, p.count + 1);
    if (!p.shifts) return GT_NO_MEMORY(error);
    make_plan(&p);
    /* A foot that never lifts in a loop must slide to where the next lap starts. */
    const gt_vec *shifts = p.shifts + (unrolled ? lap : 0);
    gt_vec gap = gt_vec_sub(gt_vec_turn(shifts[0], gt_sin_cos(p.turn)), shifts[lap]);
    for (int k = 0; k <= lap; k++) {
        double share = summary->loops ? (job->times[k] - summary->from) / summary->duration : 0;
        steps[k].shift = gt_vec_add(shifts[k], gt_vec_scale(gap, share));
    }
    return GAIT_OK;
}
