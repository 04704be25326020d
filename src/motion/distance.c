/* Reading a distance curve, forwards and backwards. */
#include "motion/distance.h"

gait_basis gait_curve_basis(const gait_curve *curve) {
    return curve ? curve->basis : GAIT_BASIS_POSITION;
}

double gait_curve_marker(const gait_curve *curve) {
    return curve ? curve->marker : 0;
}

int gait_curve_keys(const gait_curve *curve, const double **times, const double **distances) {
    if (times) *times = curve ? curve->times : NULL;
    if (distances) *distances = curve ? curve->distances : NULL;
    return curve ? curve->count : 0;
}

/* How many values, once multiplied by `sign`, are below a bound. They must then be in order. The
 * search has no branch that depends on them, since none could be predicted. */
static inline int count_below(const double *values, int count, double sign, double bound) {
    const double *low = values;
    while (count > 1) {
        int half = count / 2;
        low += sign * low[half - 1] < bound ? half : 0;
        count -= half;
    }
    return (int)(low - values) + (sign * *low < bound);
}

int gt_curve_key_after(const gait_curve *curve, double time) {
    int key = count_below(curve->times, curve->count, 1, time);
    return key + (key < curve->count && curve->times[key] == time);
}

double gait_curve_distance(const gait_curve *curve, double time) {
    if (!curve) return 0;
    const double *times = curve->times, *distances = curve->distances;
    int key = gt_curve_key_after(curve, time);
    if (key == 0 || key == curve->count) return distances[gt_imax(key - 1, 0)];
    return gt_lerp(distances[key - 1], distances[key],
                   (time - times[key - 1]) / (times[key] - times[key - 1]));
}

double gt_curve_time_near(const gait_curve *curve, double distance, double near) {
    const double *times = curve->times, *distances = curve->distances;
    int key = gt_imin(count_below(distances, curve->count, -1, -distance), curve->count - 1);
    if (key > 0 && distances[key] < distance)
        return gt_lerp(times[key - 1], times[key],
                       (distances[key - 1] - distance) / (distances[key - 1] - distances[key]));
    if (!(near > times[key])) return times[key];
    int last = count_below(distances, curve->count, -1, nextafter(-distance, INFINITY)) - 1;
    return gt_min(near, times[gt_imax(last, key)]);
}

double gait_curve_time(const gait_curve *curve, double distance) {
    if (!curve || distance == 0) return gait_curve_marker(curve);
    if (!(distance <= curve->distances[0])) return curve->times[0];
    if (distance < curve->distances[curve->count - 1]) return curve->times[curve->count - 1];
    return gt_curve_time_near(curve, distance, -INFINITY);
}

double gait_curve_advance(const gait_curve *curve, double time, double travelled) {
    if (!curve || travelled == 0 || !(gt_curve_length(curve) > 0)) return time;
    double from = curve->times[0], period = curve->times[curve->count - 1] - from;
    double first = curve->distances[0], length = gt_curve_length(curve);
    double lap = floor((time - from) / period);
    double gone = first - gait_curve_distance(curve, time - lap * period) + travelled;
    double more = floor(gone / length);
    double distance =
        gt_clamp(first - (gone - more * length), curve->distances[curve->count - 1], first);
    double found = gt_curve_time_near(curve, distance, -INFINITY) + (lap + more) * period;
    if (!isfinite(found)) return time;
    return travelled > 0 ? gt_max(found, time) : gt_min(found, time);
}

double gait_curve_start_time(const gait_curve *curve, double seconds, double rate) {
    if (!curve) return 0;
    return gt_clamp(curve->marker - seconds * rate, curve->times[0],
                    curve->times[curve->count - 1]);
}
