#include "motion/way.h"

/* A key is judged by this many on each side, if they all lie within so many seconds. Sparser keys
 * are corners that someone meant. */
enum { NEIGHBOURS = 2 };
static const double DENSE = 0.21;

/* Keys this many times further off than the mean are corners too. Each round leaves more out. */
static const double OUTLYING = 4;
enum { ROUNDS = 4 };

/* Seconds over which a velocity is averaged: a frame of most clips. */
static const double VELOCITY_SPAN = 1.0 / 30;

/* The distance from a key to Lagrange's cubic through its neighbours. */
static double residual(const gt_way *way, int key) {
    const double *times = way->motion->times;
    int first = key - NEIGHBOURS, last = key + NEIGHBOURS;
    if (times[last] - times[first] > DENSE) return 0;
    gt_vec here = gt_way_key(way, key), off = {0, 0, 0};
    for (int i = first; i <= last; i++) {
        double weight = 1;
        for (int k = first; k <= last; k++)
            if (k != i && k != key) weight *= (times[key] - times[k]) / (times[i] - times[k]);
        off = gt_vec_add(off, gt_vec_scale(gt_vec_sub(gt_way_key(way, i), here), weight));
    }
    return gt_vec_length(off);
}

double gt_way_jitter(const gt_way *way) {
    double mean = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double sum = 0;
        int count = 0;
        for (int key = NEIGHBOURS; key < way->motion->count - NEIGHBOURS; key++) {
            double off = residual(way, key);
            if (off < OUTLYING * mean) sum += off, count++;
        }
        mean = count > 0 ? sum / count : 0;
    }
    return mean;
}

gait_delta gait_motion_velocity(const gait_motion *motion, double time) {
    double first = gait_motion_from(motion), last = gait_motion_to(motion);
    time = gt_clamp(time, first, last);
    double from = gt_max(time - VELOCITY_SPAN / 2, first);
    double to = gt_min(time + VELOCITY_SPAN / 2, last);
    if (!(to > from)) return GT_DELTA_ZERO;
    gait_delta a = gait_motion_at(motion, from), b = gait_motion_at(motion, to);
    gt_vec moved = gt_vec_turn(gt_vec_sub(gt_delta_offset(b), gt_delta_offset(a)),
                               gt_sin_cos(-(a.yaw + b.yaw) / 2));
    return gt_delta_make(gt_vec_scale(moved, 1 / (to - from)), (b.yaw - a.yaw) / (to - from));
}
