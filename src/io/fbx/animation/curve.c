/* Evaluates curves, between their keys and outside them. */
#include "io/fbx/animation/curve.h"

/* The last key at or before a time, or the first key. Baking moves forward in small steps, so the
 * previous answer and its successor are tried before a binary search. */
static int find_key(gt_fbx_curve *curve, double time) {
    const gt_fbx_key *keys = curve->keys;
    int low = keys[curve->cursor].time <= time ? curve->cursor : 0;
    int high = low + 2 < curve->count && keys[low + 2].time > time ? low + 2 : curve->count;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (keys[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    curve->cursor = low;
    return low;
}

static double bezier(double a, double b, double c, double d, double s) {
    double r = 1 - s;
    return r * r * (r * a + 3 * s * b) + s * s * (3 * r * c + s * d);
}

/* The Bezier parameter at which a weighted segment has covered a fraction of its duration. */
static double solve_parameter(double out_weight, double in_weight, double fraction) {
    enum { BISECTIONS = 32 };
    double low = 0;
    double high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        if (bezier(0, out_weight, 1 - in_weight, 1, middle) < fraction)
            low = middle;
        else
            high = middle;
    }
    return (low + high) / 2;
}

static double interpolate(gt_fbx_curve *curve, double time) {
    int index = find_key(curve, time);
    const gt_fbx_key *key = &curve->keys[index];
    const gt_fbx_key *next = key + 1;
    if (time <= key->time || index == curve->count - 1 || key->segment == GT_FBX_HOLD)
        return key->value;
    if (key->segment == GT_FBX_HOLD_NEXT) return next->value;
    double duration = next->time - key->time;
    double s = (time - key->time) / duration;
    if (key->segment == GT_FBX_LINEAR) return gt_lerp(key->value, next->value, s);
    if (key->out.weight != GT_FBX_PLAIN_WEIGHT || next->in.weight != GT_FBX_PLAIN_WEIGHT)
        s = solve_parameter(key->out.weight, next->in.weight, s);
    double rise = next->value - key->value;
    return key->value + bezier(0, duration * key->out.weight * key->out.slope,
                               rise - duration * next->in.weight * next->in.slope, rise, s);
}

double gt_fbx_curve_at(gt_fbx_curve *curve, double time) {
    const gt_fbx_key *first = curve->keys;
    const gt_fbx_key *last = &curve->keys[curve->count - 1];
    if (curve->is_flat) return first->value;
    if (time >= first->time && time <= last->time) return interpolate(curve, time);
    bool is_before = time < first->time;
    gt_fbx_extrapolation outside = is_before ? curve->before : curve->after;
    const gt_fbx_key *edge = is_before ? first : last;
    if (outside.mode == GT_FBX_KEEP_SLOPE)
        return edge->value + (time - edge->time) * (is_before ? edge->out : edge->in).slope;
    if (outside.cycles == 0) return edge->value;

    double period = last->time - first->time;
    double distance = gt_min(fabs(time - edge->time) / period, outside.cycles);
    double cycle = gt_max(ceil(distance), 1);
    double phase = distance - (cycle - 1);
    bool is_mirrored = outside.mode == GT_FBX_MIRROR && fmod(cycle, 2) == 1;
    if (is_mirrored != is_before) phase = 1 - phase;
    double value = interpolate(curve, phase < 1 ? first->time + phase * period : last->time);
    if (outside.mode != GT_FBX_ACCUMULATE) return value;
    return value + (is_before ? -cycle : cycle) * (last->value - first->value);
}

double gt_fbx_next_key_time(gt_fbx_curve *curve, double time) {
    const gt_fbx_key *keys = curve->keys;
    double first = keys[0].time;
    double last = keys[curve->count - 1].time;
    if (curve->is_flat) return INFINITY;
    if (time >= first && time < last) return keys[find_key(curve, time) + 1].time;
    gt_fbx_extrapolation outside = time < first ? curve->before : curve->after;
    if (outside.cycles == 0) return time < first ? first : INFINITY;

    double period = last - first;
    /* The number of the repetition. The keys themselves are repetition 0. */
    double cycle = floor((time - first) / period);
    if (cycle > outside.cycles) return INFINITY;
    if (-cycle > outside.cycles) return first - outside.cycles * period;
    double shift = cycle * period;
    if (outside.mode == GT_FBX_MIRROR && fmod(cycle, 2) != 0)
        return shift + first + last - keys[find_key(curve, first + last - (time - shift))].time;
    return shift + keys[gt_imin(find_key(curve, time - shift) + 1, curve->count - 1)].time;
}
