#include "scene/fit.h"

#include "core/limits.h"

#include <float.h>

/* The value just before a jump is read this long before it, in seconds. */
static const double JUST_BEFORE = 1e-10;

/* A span this short, in seconds, is not halved again. */
static const double SHORTEST_SPAN = 1e-4;

/* Tangents are measured over this share of a span. */
static const double NUDGE = 1e-6;

enum { WIDEST = 4 };

typedef struct key {
    float time;
    double value[WIDEST];
} key;

typedef struct fitter {
    const gait_allocator *allocator;
    const gt_fit *fit;
    gt_track *track;
    int time_capacity, value_capacity;
    gait_error *error;
} fitter;

static key key_at(const fitter *f, float time, double read_at) {
    key made = {.time = time};
    f->fit->sample(f->fit->context, read_at, made.value);
    return made;
}

static bool agree(const fitter *f, const double *a, const double *b) {
    if (f->track->property == GAIT_PROPERTY_ROTATION) {
        gt_quat p = {a[0], a[1], a[2], a[3]},
                q = gt_quat_beside((gt_quat){b[0], b[1], b[2], b[3]}, p);
        gt_quat gap = {p.x - q.x, p.y - q.y, p.z - q.z, p.w - q.w};
        return 2 * sqrt(gt_quat_dot(gap, gap)) <= f->fit->tolerance;
    }
    gt_vec p = {a[0], a[1], a[2]};
    double rounding = 4 * FLT_EPSILON * gt_vec_length(p); /* that no float key can avoid */
    return gt_vec_distance(p, (gt_vec){b[0], b[1], b[2]}) <= f->fit->tolerance + rounding;
}

/* The function's rate on one side of a key; `nudge` is negative for the side before. */
static void write_tangent(const fitter *f, const key *at, double nudge, float *tangent) {
    key near = key_at(f, 0, at->time + nudge), far = key_at(f, 0, at->time + 2 * nudge);
    double agreement = 0;
    for (int i = 0; i < f->track->width; i++)
        agreement += near.value[i] * at->value[i];
    double sign = f->track->property == GAIT_PROPERTY_ROTATION && agreement < 0 ? -1 : 1;
    for (int i = 0; i < f->track->width; i++)
        tangent[i] = (float)(sign * (far.value[i] - near.value[i]) / nudge);
}

/* Writes a key after the track's last, and the tangents of the span that leads to it. */
static gait_status push(fitter *f, const key *previous, const key *next) {
    gt_track *track = f->track;
    if (track->count >= GT_MAX_KEYS)
        return GT_FAIL(f->error, GAIT_ERROR_LIMIT, "a track needs more than %d keys", GT_MAX_KEYS);
    size_t key_size = (size_t)gt_track_stride(track) * sizeof(float);
    float *times =
        gt_grow(f->allocator, track->times, &f->time_capacity, track->count + 1, sizeof *times);
    if (times) track->times = times;
    float *values =
        gt_grow(f->allocator, track->values, &f->value_capacity, track->count + 1, key_size);
    if (values) track->values = values;
    if (!times || !values) return GT_NO_MEMORY(f->error);
    float *value = gt_track_value(track, track->count);
    times[track->count++] = next->time;
    for (int i = 0; i < track->width; i++)
        value[i] = (float)next->value[i];
    if (!previous || track->interpolation != GAIT_INTERPOLATION_CUBIC) return GAIT_OK;
    double nudge = gt_max(NUDGE * ((double)next->time - previous->time), JUST_BEFORE);
    write_tangent(f, previous, nudge, gt_track_value(track, track->count - 2) + track->width);
    write_tangent(f, next, -nudge, value - track->width);
    return GAIT_OK;
}

/* The first kink after a time. */
static int kink_after(const gt_fit *fit, double time) {
    int low = 0, high = fit->kink_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (fit->kinks[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool follows_at(const fitter *f, double time) {
    double keyed[WIDEST] = {0};
    int cursor = gt_imax(f->track->count - 2, 0);
    gt_track_sample(f->track, time, &cursor, keyed);
    return agree(f, key_at(f, 0, time).value, keyed);
}

/* Whether the track, as keyed so far, follows the function between two times. */
static bool follows(const fitter *f, double from, double to) {
    static const double shares[] = {0.5, 0.21, 0.79}; /* where a square or a cube errs the most */
    for (int i = 0; i < GT_COUNT(shares); i++)
        if (!follows_at(f, gt_lerp(from, to, shares[i]))) return false;
    const gt_fit *fit = f->fit;
    for (int i = kink_after(fit, from); i < fit->kink_count && fit->kinks[i] < to; i++)
        if (!follows_at(f, fit->kinks[i])) return false;
    return true;
}

/* The middle kink of a span, else its middle; or its start, if it cannot be split. */
static float split_time(const gt_fit *fit, float from, float to) {
    int first = kink_after(fit, from), end = kink_after(fit, nextafterf(to, -INFINITY));
    float time = first < end ? (float)fit->kinks[(first + end) / 2] : from;
    if (time > from && time < to) return time;
    time = (float)gt_lerp(from, to, 0.5);
    return to - from > SHORTEST_SPAN && time < to ? time : from;
}

/* Keys the track from `a`, which is its last key, up to and with `b`, where the function `may_jump`
 * or is known not to. It recurses as deep as the logarithm of the span's length. */
// NOLINTNEXTLINE(misc-no-recursion)
static gait_status bridge(fitter *f, const key *a, const key *b, bool may_jump) {
    if (may_jump) {
        key before = key_at(f, nextafterf(b->time, -INFINITY), b->time - JUST_BEFORE);
        if (before.time > a->time && !agree(f, before.value, b->value)) {
            GT_TRY(bridge(f, a, &before, false));
            return push(f, &before, b);
        }
    }
    GT_TRY(push(f, a, b));
    float time = split_time(f->fit, a->time, b->time);
    if (time == a->time || follows(f, a->time, b->time)) return GAIT_OK;
    f->track->count--;
    key middle = key_at(f, time, time);
    GT_TRY(bridge(f, a, &middle, true));
    return bridge(f, &middle, b, false);
}

/* Goes on from the key `last` to a time. Clears `steps` if a STEP track cannot follow. */
static gait_status extend(fitter *f, key *last, float time, bool *steps) {
    if (time <= last->time) return GAIT_OK;
    key next = key_at(f, time, time), previous = *last;
    *last = next;
    if (f->track->interpolation != GAIT_INTERPOLATION_STEP)
        return bridge(f, &previous, &next, true);
    *steps = *steps && follows(f, previous.time, time);
    return push(f, &previous, &next);
}

/* Keys at the range's ends are added only where the function goes on changing past the given ones.
 */
static gait_status key_all(fitter *f, bool *steps) {
    const gt_fit *fit = f->fit;
    f->track->count = 0;
    key last = key_at(f, fit->times[0], fit->times[0]);
    GT_TRY(push(f, NULL, &last));
    if (fit->from < last.time && !(follows_at(f, fit->from) && follows(f, fit->from, last.time))) {
        f->track->count = 0;
        last = key_at(f, (float)fit->from, fit->from);
        GT_TRY(push(f, NULL, &last));
    }
    for (int i = 0; i < fit->count; i++)
        GT_TRY(extend(f, &last, fit->times[i], steps));
    if (fit->to > last.time && !(follows_at(f, fit->to) && follows(f, last.time, fit->to)))
        GT_TRY(extend(f, &last, (float)fit->to, steps));
    return GAIT_OK;
}

gait_status gt_track_fit(const gait_allocator *allocator, const gt_fit *fit, gt_track *track,
                         gait_error *error) {
    track->times = track->values = NULL;
    track->width = gt_property_width(track->property);
    fitter f = {allocator, fit, track, 0, 0, error};
    bool steps = true;
    gait_status status = key_all(&f, &steps);
    if (status == GAIT_OK && !steps) {
        track->interpolation = GAIT_INTERPOLATION_LINEAR;
        status = key_all(&f, &steps);
    }
    if (status == GAIT_OK) status = gt_track_check(track, error);
    if (status != GAIT_OK) gt_track_free(allocator, track);
    return status;
}
