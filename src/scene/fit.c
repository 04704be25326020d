/* Fits keyframes to a function of time, by adaptive subdivision. See fit.h. */
#include "scene/fit.h"

#include "core/limits.h"

#include <float.h>
#include <string.h>

/* How long before a jump the function is sampled to get its left limit, in seconds. */
static const double FIT_JUMP_SECONDS = 1e-10;

/* A span this short, in seconds, is not subdivided again. */
static const double FIT_MIN_SPAN_SECONDS = 1e-4;

/* Tangents are finite differences over this fraction of a span. */
static const double FIT_TANGENT_FRACTION = 1e-6;

enum { FIT_MAX_WIDTH = 4 };

typedef struct fit_key {
    float time;
    double value[FIT_MAX_WIDTH];
} fit_key;

typedef struct track_fitter {
    const gait_allocator *allocator;
    const gt_fit *fit;
    gt_track *track;
    int time_capacity, value_capacity;
    gait_error *error;
} track_fitter;

/* Makes a key at `time` whose value is the function's at `read_at`. */
static fit_key sample_fit_key(const track_fitter *fitter, float time, double read_at) {
    fit_key made = {.time = time};
    fitter->fit->sample(fitter->fit->context, read_at, made.value);
    return made;
}

/* Whether two values are equal within the tolerance. */
static bool within_fit_tolerance(const track_fitter *fitter, const double *a, const double *b) {
    if (fitter->track->property == GAIT_PROPERTY_ROTATION) {
        gt_quat p = {a[0], a[1], a[2], a[3]};
        gt_quat q = gt_quat_same_hemisphere((gt_quat){b[0], b[1], b[2], b[3]}, p);
        gt_quat gap = {p.x - q.x, p.y - q.y, p.z - q.z, p.w - q.w};
        return 2 * sqrt(gt_quat_dot(gap, gap)) <= fitter->fit->tolerance;
    }
    gt_vec p = {a[0], a[1], a[2]};
    double rounding = 4 * FLT_EPSILON * gt_vec_length(p); /* No float key can avoid this error. */
    return gt_vec_distance(p, (gt_vec){b[0], b[1], b[2]}) <= fitter->fit->tolerance + rounding;
}

/* Estimates the derivative on one side of a key. `time_step` is the time step, and is negative for
 * the side before the key. */
static void estimate_tangent(const track_fitter *fitter, const fit_key *at, double time_step,
                             float *tangent) {
    fit_key one_step = sample_fit_key(fitter, 0, at->time + time_step);
    fit_key two_steps = sample_fit_key(fitter, 0, at->time + 2 * time_step);
    double agreement = 0;
    for (int i = 0; i < fitter->track->width; i++)
        agreement += one_step.value[i] * at->value[i];
    double sign = fitter->track->property == GAIT_PROPERTY_ROTATION && agreement < 0 ? -1 : 1;
    for (int i = 0; i < fitter->track->width; i++)
        tangent[i] = (float)(sign * (two_steps.value[i] - one_step.value[i]) / time_step);
}

/* Appends a key. For a cubic track, it also sets the tangents of the span from `previous`. */
static gait_status append_fit_key(track_fitter *fitter, const fit_key *previous,
                                  const fit_key *next) {
    gt_track *track = fitter->track;
    if (track->count >= GT_MAX_KEYS)
        return GT_FAIL(fitter->error, GAIT_ERROR_LIMIT, "a track needs more than %d keys",
                       GT_MAX_KEYS);
    size_t key_size = (size_t)gt_track_stride(track) * sizeof(float);
    float *times = gt_grow(fitter->allocator, track->times, &fitter->time_capacity,
                           track->count + 1, sizeof *times);
    if (times) track->times = times;
    float *values = gt_grow(fitter->allocator, track->values, &fitter->value_capacity,
                            track->count + 1, key_size);
    if (values) track->values = values;
    if (!times || !values) return GT_NO_MEMORY(fitter->error);
    float *value = gt_track_value(track, track->count);
    times[track->count++] = next->time;
    for (int i = 0; i < track->width; i++)
        value[i] = (float)next->value[i];
    if (!previous || track->interpolation != GAIT_INTERPOLATION_CUBIC) return GAIT_OK;
    double time_step =
        gt_max(FIT_TANGENT_FRACTION * ((double)next->time - previous->time), FIT_JUMP_SECONDS);
    estimate_tangent(fitter, previous, time_step,
                     gt_track_value(track, track->count - 2) + track->width);
    estimate_tangent(fitter, next, -time_step, value - track->width);
    return GAIT_OK;
}

/* The index of the first kink after a time, by binary search. */
static int kink_after(const gt_fit *fit, double time) {
    int low = 0;
    int high = fit->kink_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (fit->kinks[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool fit_matches_at(const track_fitter *fitter, double time) {
    double keyed[FIT_MAX_WIDTH] = {0};
    int cursor = gt_imax(fitter->track->count - 2, 0);
    gt_track_sample(fitter->track, time, &cursor, keyed);
    return within_fit_tolerance(fitter, sample_fit_key(fitter, 0, time).value, keyed);
}

/* Whether the keys so far match the function between two times. */
static bool fit_matches_between(const track_fitter *fitter, double from, double to) {
    /* The error of a quadratic or a cubic peaks at these fractions. */
    static const double fractions[] = {0.5, 0.21, 0.79};
    for (int i = 0; i < GT_COUNT(fractions); i++)
        if (!fit_matches_at(fitter, gt_lerp(from, to, fractions[i]))) return false;
    const gt_fit *fit = fitter->fit;
    for (int i = kink_after(fit, from); i < fit->kink_count && fit->kinks[i] < to; i++)
        if (!fit_matches_at(fitter, fit->kinks[i])) return false;
    return true;
}

/* Where to subdivide a span: at its middle kink, or else at its midpoint. Returns `from` if the
 * span cannot be subdivided. */
static float subdivision_time(const gt_fit *fit, float from, float to) {
    int first = kink_after(fit, from);
    int end = kink_after(fit, nextafterf(to, -INFINITY));
    float time = first < end ? (float)fit->kinks[(first + end) / 2] : from;
    if (time > from && time < to) return time;
    time = (float)gt_lerp(from, to, 0.5);
    return to - from > FIT_MIN_SPAN_SECONDS && time < to ? time : from;
}

/* Adds keys after `a`, the track's last key, up to and including `b`, by recursive subdivision.
 * `may_jump` is false if the function is known to be continuous at `b`. The depth of recursion is
 * logarithmic in the span's length. */
// NOLINTNEXTLINE(misc-no-recursion)
static gait_status fit_span(track_fitter *fitter, const fit_key *a, const fit_key *b,
                            bool may_jump) {
    if (may_jump) {
        fit_key before =
            sample_fit_key(fitter, nextafterf(b->time, -INFINITY), b->time - FIT_JUMP_SECONDS);
        if (before.time > a->time && !within_fit_tolerance(fitter, before.value, b->value)) {
            GT_TRY(fit_span(fitter, a, &before, false));
            return append_fit_key(fitter, &before, b);
        }
    }
    GT_TRY(append_fit_key(fitter, a, b));
    float time = subdivision_time(fitter->fit, a->time, b->time);
    if (time == a->time || fit_matches_between(fitter, a->time, b->time)) return GAIT_OK;
    fitter->track->count--;
    fit_key middle = sample_fit_key(fitter, time, time);
    GT_TRY(fit_span(fitter, a, &middle, true));
    return fit_span(fitter, &middle, b, false);
}

/* Extends the track from the key `last` to a time. Clears `can_step` if a STEP track cannot match
 * the function. */
static gait_status extend_fit(track_fitter *fitter, fit_key *last, float time, bool *can_step) {
    if (time <= last->time) return GAIT_OK;
    fit_key next = sample_fit_key(fitter, time, time);
    fit_key previous = *last;
    *last = next;
    if (fitter->track->interpolation != GAIT_INTERPOLATION_STEP)
        return fit_span(fitter, &previous, &next, true);
    *can_step = *can_step && fit_matches_between(fitter, previous.time, time);
    return append_fit_key(fitter, &previous, &next);
}

/* Fits the whole track. The ends of the range get keys only if the function still changes outside
 * the required times. */
static gait_status fit_whole_track(track_fitter *fitter, bool *can_step) {
    const gt_fit *fit = fitter->fit;
    fitter->track->count = 0;
    fit_key last = sample_fit_key(fitter, fit->times[0], fit->times[0]);
    GT_TRY(append_fit_key(fitter, NULL, &last));
    if (fit->from < last.time &&
        !(fit_matches_at(fitter, fit->from) && fit_matches_between(fitter, fit->from, last.time))) {
        fitter->track->count = 0;
        last = sample_fit_key(fitter, (float)fit->from, fit->from);
        GT_TRY(append_fit_key(fitter, NULL, &last));
    }
    for (int i = 0; i < fit->count; i++)
        GT_TRY(extend_fit(fitter, &last, fit->times[i], can_step));
    if (fit->to > last.time &&
        !(fit_matches_at(fitter, fit->to) && fit_matches_between(fitter, last.time, fit->to)))
        GT_TRY(extend_fit(fitter, &last, (float)fit->to, can_step));
    return GAIT_OK;
}

gait_status gt_track_fit(const gait_allocator *allocator, const gt_fit *fit, gt_track *track,
                         gait_error *error) {
    track->times = NULL;
    track->values = NULL;
    track->width = gt_property_width(track->property);
    track_fitter fitter = {allocator, fit, track, 0, 0, error};
    bool can_step = true;
    gait_status status = fit_whole_track(&fitter, &can_step);
    if (status == GAIT_OK && !can_step) {
        track->interpolation = GAIT_INTERPOLATION_LINEAR;
        status = fit_whole_track(&fitter, &can_step);
    }
    if (status == GAIT_OK) status = gt_track_check(track, error);
    if (status != GAIT_OK) gt_track_free(allocator, track);
    return status;
}

void gt_curve_sample(void *curve, double time, double *value) {
    const gt_curve *source = curve;
    gt_trs local = source->local_at(source->context, time);
    gt_quat q = local.rotation;
    gt_vec p = local.translation;
    if (source->property == GAIT_PROPERTY_ROTATION)
        memcpy(value, (double[]){q.x, q.y, q.z, q.w}, 4 * sizeof *value);
    else
        memcpy(value, (double[]){p.x, p.y, p.z}, 3 * sizeof *value);
}

bool gt_track_is_at_rest(const gt_track *track, const gait_transform *rest, double tolerance) {
    gt_trs rest_pose = gt_trs_from(rest);
    for (int key = 0; key < track->count; key++) {
        const float *v = gt_track_value(track, key);
        double distance = track->property == GAIT_PROPERTY_ROTATION
                              ? gt_quat_angle(rest_pose.rotation, (gt_quat){v[0], v[1], v[2], v[3]})
                              : gt_vec_distance(rest_pose.translation, (gt_vec){v[0], v[1], v[2]});
        if (distance > 2 * tolerance) return false;
    }
    return true;
}

bool gt_track_leaves_rest(const gt_track *track, gait_vec3 rest, double limit) {
    for (int key = 0; track && key < track->count; key++) {
        const float *v = gt_track_value(track, key);
        if (gt_vec_distance((gt_vec){v[0], v[1], v[2]}, gt_vec_from(rest)) > limit) return true;
    }
    return false;
}
