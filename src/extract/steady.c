/* The swing is what is left after a moving average over one stride, which leaves a steady turn or
 * climb exactly as it is. */
#include "extract/steady.h"

/* A stride takes about this long, in seconds, */
static const double STRIDE = 1;
/* and a cycle up to this long is taken to be one. */
static const double LONGEST_STRIDE = 1.5;

/* The most that hips bob about their mean, in character heights. */
static const double BOB = 0.03;

/* Hips that face along their path to within this angle have no twist to lose. */
static const double ALONG_PATH = 1.5 * GT_DEGREE;

/* Below this speed, in character heights a second, a path has no direction. */
static const double SLOW = 0.05;

typedef struct series {
    const double *times;
    double *values, *areas; /* areas: the integral up to each key */
    int count;
    bool loops;
} series;

static double area_within(const series *curve, double time) {
    int low = 0, high = curve->count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(curve->times[middle] <= time ? &low : &high) = middle;
    }
    double run = time - curve->times[low], span = curve->times[high] - curve->times[low];
    return curve->areas[low] +
           run * gt_lerp(curve->values[low], curve->values[high], run / span / 2);
}

/* Past its ends a loop goes on with another lap, and anything else with its own reflection through
 * the end, which keeps the average there equal to the value. */
static double area_to(const series *curve, double time) {
    int last = curve->count - 1;
    double from = curve->times[0], to = curve->times[last];
    double gain = curve->values[last] - curve->values[0], whole = curve->areas[last];
    double early = from - time, late = time - to;
    if (early > 0 && curve->loops) return area_within(curve, to - early) - whole + gain * early;
    if (early > 0) return area_within(curve, from + early) - 2 * curve->values[0] * early;
    if (late > 0 && curve->loops) return whole + area_within(curve, from + late) + gain * late;
    if (late > 0) return area_within(curve, to - late) + 2 * curve->values[last] * late;
    return area_within(curve, time);
}

static double *field(gait_delta *key, bool yaw) {
    return yaw ? &key->yaw : &key->y;
}

/* The yaw or the height at each key, less its moving average. */
static double *swing_of(const gt_subject *subject, gt_keys *trace, bool yaw, gt_arena *arena) {
    int count = trace->count;
    double *swing = GT_ARENA_NEW(arena, double, 3 * (size_t)count);
    if (!swing || count < 2) return swing;
    series curve = {trace->times, swing + count, swing + 2 * (size_t)count, count, subject->loops};
    for (int i = 0; i < count; i++)
        curve.values[i] = *field(&trace->keys[i], yaw);
    for (int i = 1; i < count; i++)
        curve.areas[i] = curve.areas[i - 1] + (curve.times[i] - curve.times[i - 1]) *
                                                  (curve.values[i] + curve.values[i - 1]) / 2;
    double duration = subject->to - subject->from;
    double half = (duration <= (subject->loops ? LONGEST_STRIDE : STRIDE) ? duration : STRIDE) / 2;
    for (int i = 0; i < count; i++) {
        double area =
            area_to(&curve, curve.times[i] + half) - area_to(&curve, curve.times[i] - half);
        swing[i] = curve.values[i] - area / (2 * half);
    }
    return swing;
}

static bool faces_along_path(const gt_subject *subject, const gt_keys *trace) {
    double first = NAN;
    for (int i = 1; i < trace->count; i++) {
        gait_delta a = trace->keys[i - 1], b = trace->keys[i];
        double least = SLOW * subject->height * (trace->times[i] - trace->times[i - 1]);
        if (gt_hypot(b.x - a.x, b.z - a.z) <= least) continue;
        double slip = gt_atan2(b.x - a.x, b.z - a.z) - (a.yaw + b.yaw) / 2;
        if (isnan(first)) first = slip;
        if (fabs(gt_wrap_angle(slip - first)) > ALONG_PATH) return false;
    }
    return true;
}

gait_status gt_steady_heading(const gt_subject *subject, gt_keys *trace, gt_arena *arena,
                              gait_error *error) {
    if (faces_along_path(subject, trace)) return GAIT_OK;
    const double *swing = swing_of(subject, trace, true, arena);
    if (!swing) return GT_NO_MEMORY(error);
    double most = subject->options.min_turn; /* more than that is a turn, however brief */
    for (int i = 1; i < trace->count - 1; i++)
        trace->keys[i].yaw -= gt_clamp(swing[i], -most, most) - gt_clamp(swing[0], -most, most);
    return GAIT_OK;
}

gait_status gt_steady_height(const gt_subject *subject, gt_keys *trace, gt_arena *arena,
                             gait_error *error) {
    const double *swing = swing_of(subject, trace, false, arena);
    if (!swing) return GT_NO_MEMORY(error);
    for (int i = 0; i < trace->count; i++)
        if (fabs(swing[i]) > BOB * subject->height) return GAIT_OK;
    for (int i = 1; i < trace->count - 1; i++)
        trace->keys[i].y -= swing[i] - swing[0];
    return GAIT_OK;
}
