/* Evaluates a mix's root delta over a tick. Sources are blended as twists, which is exact only
 * while their velocities and weights are constant, so a long or sharply turning tick is split into
 * substeps. */
#include "pose/step.h"

/* Keeping the speed at most doubles it, as for directions 120 degrees apart. Opposite directions
 * cancel, and leave no direction to scale. */
static const double MAX_SPEED_GAIN = 2;

/* These bound the time that a hitch of any length costs. */
enum { MAX_ROOT_SUBSTEPS = 512, MAX_SUBSTEP_HALVINGS = 4 };

/* A part of the tick. `start` and `end` are fractions of the tick. */
typedef struct root_substep {
    double start, end;
    bool keep_speed;
    double max_yaw; /* The largest yaw of any source so far. */
} root_substep;

/* Returns the integral of a step's fade progress, from the start of the tick to `fraction`. */
static double fade_integral(const gt_step *step, double fraction) {
    if (fraction <= step->fade_start) return 0;
    double length = step->fade_end - step->fade_start;
    double into = fraction - step->fade_start;
    return into >= length ? into - length / 2 : into * into / (2 * length);
}

static double substep_mean_weight(const gt_step *step, const root_substep *substep) {
    if (step->weight_before == step->weight) return step->weight;
    double fraction = (fade_integral(step, substep->end) - fade_integral(step, substep->start)) /
                      (substep->end - substep->start);
    return gt_max(0, gt_lerp(step->weight_before, step->weight, fraction));
}

static double step_playhead_at(const gt_step *step, double fraction) {
    return fraction == 1 ? step->time : gt_lerp(step->time_before, step->time, fraction);
}

static gt_twist mix_twist(const gt_step *first, const gt_step *end, root_substep *substep);

static gt_twist source_twist(const gt_step *step, root_substep *substep) {
    if (step->nested > 0) return mix_twist(step + 1, gt_step_next(step), substep);
    gt_twist twist = gt_step_twist(step, step_playhead_at(step, substep->start),
                                   step_playhead_at(step, substep->end));
    substep->max_yaw = gt_max(substep->max_yaw, fabs(twist.yaw));
    return twist;
}

static gt_twist twist_at_speed(gt_twist twist, double wanted) {
    double speed = gt_hypot(twist.x, twist.z);
    double by = wanted < MAX_SPEED_GAIN * speed ? wanted / speed : MAX_SPEED_GAIN;
    return (gt_twist){twist.x * by, twist.y, twist.z * by, twist.yaw};
}

static gt_twist blend_twist(const gt_step *first, const gt_step *end, root_substep *substep) {
    gt_twist sum = GT_TWIST_ZERO;
    double total = 0;
    double speed = 0;
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (step->join != GAIT_JOIN_BLEND) continue;
        double weight = substep_mean_weight(step, substep) * step->root_weight;
        if (weight == 0) continue;
        gt_twist term = source_twist(step, substep);
        sum = gt_twist_add(sum, term, weight);
        total += weight;
        if (substep->keep_speed) speed += weight * gt_hypot(term.x, term.z);
    }
    if (substep->keep_speed) sum = twist_at_speed(sum, speed);
    return total > 1 ? gt_twist_scale(sum, 1 / total) : sum;
}

static gt_twist mix_twist(const gt_step *first, const gt_step *end, root_substep *substep) {
    gt_twist sum = blend_twist(first, end, substep);
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (step->join == GAIT_JOIN_BLEND) continue;
        double weight = substep_mean_weight(step, substep) * step->root_weight;
        if (weight == 0) continue;
        if (step->join == GAIT_JOIN_OVER) {
            weight = gt_min(weight, 1);
            sum = gt_twist_scale(sum, 1 - weight);
        }
        sum = gt_twist_add(sum, source_twist(step, substep), weight);
    }
    return sum;
}

static gait_delta substep_delta(const gait_mix *mix, double start, double end, int halvings) {
    root_substep substep = {start, end, mix->keep_speed, 0};
    gt_twist twist = mix_twist(mix->steps, mix->steps + mix->count, &substep);
    if (substep.max_yaw <= GT_MAX_SUBSTEP_YAW || halvings == MAX_SUBSTEP_HALVINGS)
        return gt_twist_delta(twist);
    double middle = (start + end) / 2;
    return gait_delta_then(substep_delta(mix, start, middle, halvings + 1),
                           substep_delta(mix, middle, end, halvings + 1));
}

static bool step_has_no_root_weight(const gt_step *step) {
    return step->root_weight == 0 || (step->weight_before == 0 && step->weight == 0);
}

/* Returns the step that alone drives the root for the whole tick, or NULL. */
static const gt_step *sole_root_source(const gt_step *first, const gt_step *end) {
    const gt_step *sole = NULL;
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (step_has_no_root_weight(step)) continue;
        bool whole = gt_min(step->weight_before, step->weight) * step->root_weight >= 1;
        if (sole || !whole || step->join == GAIT_JOIN_ADD) return NULL;
        sole = step;
    }
    return sole && sole->nested > 0 ? sole_root_source(sole + 1, gt_step_next(sole)) : sole;
}

static int root_substep_count(const gait_mix *mix) {
    double longest = 0;
    for (int i = 0; i < mix->count; i++) {
        const gt_step *step = &mix->steps[i];
        if (!step_has_no_root_weight(step))
            longest = gt_max(longest, fabs(step->time - step->time_before));
    }
    return longest <= GT_MAX_ROOT_SUBSTEP
               ? 1
               : (int)gt_min(ceil(longest / GT_MAX_ROOT_SUBSTEP), MAX_ROOT_SUBSTEPS);
}

static gait_delta root_by_substeps(const gait_mix *mix) {
    const gt_step *sole = sole_root_source(mix->steps, mix->steps + mix->count);
    if (sole) return gt_step_delta(sole, sole->time_before, sole->time);
    int count = root_substep_count(mix);
    if (count == 1) return substep_delta(mix, 0, 1, 0);
    gait_delta delta = GT_DELTA_ZERO;
    for (int i = 0; i < count; i++)
        delta = gait_delta_then(delta, substep_delta(mix, (double)i / count, (i + 1.0) / count, 0));
    return delta;
}

/* The fast path, for a steady mix: adds a step's weighted twist between two playheads. */
static inline void add_steady_step(const gt_mix_shape *shape, const gt_step *step, double from,
                                   double to, gt_twist *sum) {
    const gt_course *course = shape->follows_paths ? &step->clip->path_course : &step->clip->course;
    double weight = step->weight * step->root_weight;
    if (!course->sums) return;
    if (gt_step_stays_in_lap(step, from, to)) {
        gt_course_add(course, from, to, weight, sum);
        return;
    }
    gt_twist term;
    gt_step_unusual_twist(step, from, to, &term);
    *sum = gt_twist_add(*sum, term, weight);
}

static gt_twist normalised_twist(gt_twist sum, const gt_mix_shape *shape) {
    return shape->root_weight > 1 ? gt_twist_scale(sum, 1 / shape->root_weight) : sum;
}

gt_twist gt_mix_twist(const gait_mix *mix, double start, double end) {
    gt_mix_shape spare;
    const gt_mix_shape *shape = gt_mix_shape_of(mix, &spare);
    if (!shape->is_steady)
        return mix_twist(mix->steps, mix->steps + mix->count,
                         &(root_substep){start, end, mix->keep_speed, 0});
    gt_twist sum = GT_TWIST_ZERO;
    for (const gt_step *step = mix->steps; step < mix->steps + mix->count; step++)
        if (step->weight * step->root_weight > 0)
            add_steady_step(shape, step, step_playhead_at(step, start), step_playhead_at(step, end),
                            &sum);
    return normalised_twist(sum, shape);
}

/* Nearly every tick of a steady mix is one substep, which this sums in one pass. Returns false if
 * it is longer. */
static inline bool sum_steady_tick(const gait_mix *mix, const gt_mix_shape *shape,
                                   gt_twist *twist) {
    gt_twist sum = GT_TWIST_ZERO;
    for (const gt_step *step = mix->steps, *end = step + mix->count; step < end; step++) {
        if (!(step->weight * step->root_weight > 0)) continue;
        if (fabs(step->time - step->time_before) > shape->longest_substep) return false;
        add_steady_step(shape, step, step->time_before, step->time, &sum);
    }
    *twist = normalised_twist(sum, shape);
    return true;
}

/* A clip that plays alone follows its motion exactly, so it does not use its course. */
gait_delta gait_mix_root(const gait_mix *mix) {
    if (!mix) return GT_DELTA_ZERO;
    gt_mix_shape spare;
    const gt_mix_shape *shape = gt_mix_shape_of(mix, &spare);
    gt_twist twist;
    if (shape->is_steady && !shape->has_full_weight && sum_steady_tick(mix, shape, &twist))
        return gt_twist_delta(twist);
    return root_by_substeps(mix);
}

gt_twist gt_mix_root_twist(const gait_mix *mix) {
    gt_mix_shape spare;
    const gt_mix_shape *shape = gt_mix_shape_of(mix, &spare);
    gt_twist twist;
    if (shape->is_steady && sum_steady_tick(mix, shape, &twist)) return twist;
    return gt_twist_of(root_by_substeps(mix));
}
