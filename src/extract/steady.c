/* The sway is what is left after subtracting a moving average over one stride. That average
 * leaves a steady turn or climb exactly as it is. */
#include "extract/steady.h"

/* A stride takes about this many seconds. */
static const double STRIDE_SECONDS = 1;
/* A cycle of up to this many seconds is taken to be one stride. */
static const double LONGEST_STRIDE_SECONDS = 1.5;

/* The most that hips bob about their mean, in character heights. */
static const double MAX_BOB = 0.03;

/* Hips that face along their path to within this angle have no twist to remove. */
static const double ALONG_PATH = 1.5 * GT_DEGREE;

/* Below this speed, in character heights per second, a path has no direction. */
static const double DIRECTIONLESS_SPEED = 0.05;

typedef struct sway_series {
    const double *times;
    double *values, *areas; /* `areas` is the integral of the values up to each key. */
    int count;
    bool loops;
} sway_series;

static double area_within(const sway_series *curve, double time) {
    int low = 0;
    int high = curve->count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(curve->times[middle] <= time ? &low : &high) = middle;
    }
    double run = time - curve->times[low];
    double span = curve->times[high] - curve->times[low];
    return curve->areas[low] +
           run * gt_lerp(curve->values[low], curve->values[high], run / span / 2);
}

/* The integral up to any time. Past its ends, a loop continues with another lap. Any other clip
 * continues with its point reflection through the end, which keeps the average there equal to
 * the value. */
static double area_to(const sway_series *curve, double time) {
    int last = curve->count - 1;
    double from = curve->times[0];
    double to = curve->times[last];
    double gain = curve->values[last] - curve->values[0];
    double whole = curve->areas[last];
    double early = from - time;
    double late = time - to;
    if (early > 0 && curve->loops) return area_within(curve, to - early) - whole + gain * early;
    if (early > 0) return area_within(curve, from + early) - 2 * curve->values[0] * early;
    if (late > 0 && curve->loops) return whole + area_within(curve, from + late) + gain * late;
    if (late > 0) return area_within(curve, to - late) + 2 * curve->values[last] * late;
    return area_within(curve, time);
}

static double *yaw_or_height(gait_delta *key, bool yaw) {
    return yaw ? &key->yaw : &key->y;
}

/* The yaw or the height at each key, less its moving average. */
static double *sway_of(const gt_analysis_input *input, gt_keys *trace, bool yaw, gt_arena *arena) {
    int count = trace->count;
    double *sway = GT_ARENA_NEW(arena, double, 3 * (size_t)count);
    if (!sway || count < 2) return sway;
    sway_series curve = {trace->times, sway + count, sway + 2 * (size_t)count, count, input->loops};
    for (int i = 0; i < count; i++)
        curve.values[i] = *yaw_or_height(&trace->keys[i], yaw);
    for (int i = 1; i < count; i++)
        curve.areas[i] = curve.areas[i - 1] + (curve.times[i] - curve.times[i - 1]) *
                                                  (curve.values[i] + curve.values[i - 1]) / 2;
    double duration = input->to - input->from;
    double half =
        (duration <= (input->loops ? LONGEST_STRIDE_SECONDS : STRIDE_SECONDS) ? duration
                                                                              : STRIDE_SECONDS) /
        2;
    for (int i = 0; i < count; i++) {
        double area =
            area_to(&curve, curve.times[i] + half) - area_to(&curve, curve.times[i] - half);
        sway[i] = curve.values[i] - area / (2 * half);
    }
    return sway;
}

static bool faces_along_path(const gt_analysis_input *input, const gt_keys *trace) {
    double first = NAN;
    for (int i = 1; i < trace->count; i++) {
        gait_delta a = trace->keys[i - 1];
        gait_delta b = trace->keys[i];
        double least =
            DIRECTIONLESS_SPEED * input->height * (trace->times[i] - trace->times[i - 1]);
        if (gt_hypot(b.x - a.x, b.z - a.z) <= least) continue;
        double slip = gt_atan2(b.x - a.x, b.z - a.z) - (a.yaw + b.yaw) / 2;
        if (isnan(first)) first = slip;
        if (fabs(gt_wrap_angle(slip - first)) > ALONG_PATH) return false;
    }
    return true;
}

gait_status gt_steady_heading(const gt_analysis_input *input, gt_keys *trace, gt_arena *arena,
                              gait_error *error) {
    if (faces_along_path(input, trace)) return GAIT_OK;
    const double *sway = sway_of(input, trace, true, arena);
    if (!sway) return GT_NO_MEMORY(error);
    double most = input->options.min_turn; /* More than this is a turn, however brief. */
    for (int i = 1; i < trace->count - 1; i++)
        trace->keys[i].yaw -= gt_clamp(sway[i], -most, most) - gt_clamp(sway[0], -most, most);
    return GAIT_OK;
}

gait_status gt_steady_height(const gt_analysis_input *input, gt_keys *trace, gt_arena *arena,
                             gait_error *error) {
    const double *sway = sway_of(input, trace, false, arena);
    if (!sway) return GT_NO_MEMORY(error);
    for (int i = 0; i < trace->count; i++)
        if (fabs(sway[i]) > MAX_BOB * input->height) return GAIT_OK;
    for (int i = 1; i < trace->count - 1; i++)
        trace->keys[i].y -= sway[i] - sway[0];
    return GAIT_OK;
}
