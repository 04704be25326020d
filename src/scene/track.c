/* Sampling, checking and editing keyframe tracks. See track.h. */
#include "scene/track.h"

#include "core/limits.h"

#include <string.h>

const char *gt_property_name(int property) {
    static const char *const names[] = {"translation", "rotation", "scale", "other"};
    return names[property];
}

void gt_track_free(const gait_allocator *allocator, gt_track *track) {
    gt_free(allocator, track->times);
    gt_free(allocator, track->values);
    track->times = NULL;
    track->values = NULL;
    track->count = 0;
}

static gait_status check_track_allocation(const gait_allocator *allocator, gt_track *track,
                                          gait_error *error) {
    if (track->times && track->values) return GAIT_OK;
    gt_track_free(allocator, track);
    return GT_NO_MEMORY(error);
}

static size_t track_key_bytes(const gt_track *track) {
    return (size_t)gt_track_stride(track) * sizeof(float);
}

gait_status gt_track_alloc(const gait_allocator *allocator, gt_track *track, int count,
                           gait_error *error) {
    track->count = count;
    track->times = gt_alloc(allocator, (size_t)count, sizeof(float));
    track->values = gt_alloc(allocator, (size_t)count, track_key_bytes(track));
    return check_track_allocation(allocator, track, error);
}

gait_status gt_track_copy(const gait_allocator *allocator, const gt_track *source, gt_track *copy,
                          gait_error *error) {
    *copy = *source;
    copy->times = gt_copy(allocator, source->times, (size_t)source->count, sizeof(float));
    copy->values =
        gt_copy(allocator, source->values, (size_t)source->count, track_key_bytes(source));
    return check_track_allocation(allocator, copy, error);
}

static gait_status check_track_times(const gt_track *track, gait_error *error) {
    const float *times = track->times;
    for (int key = 0; key < track->count; key++) {
        if (!isfinite(times[key]))
            return GT_FAIL(error, GAIT_ERROR_DATA, "the time of key %d is not a finite number",
                           key);
        if (fabsf(times[key]) > GT_MAX_SECONDS)
            return GT_FAIL(error, GAIT_ERROR_LIMIT, "key %d is at %g s; the limit is %d s", key,
                           times[key], GT_MAX_SECONDS);
        if (key > 0 && times[key] < times[key - 1])
            return GT_FAIL(error, GAIT_ERROR_DATA, "time goes backwards at key %d, from %g to %g s",
                           key, times[key - 1], times[key]);
    }
    return GAIT_OK;
}

gait_status gt_track_check(const gt_track *track, gait_error *error) {
    if (track->count < 1 || !track->times || !track->values)
        return GT_FAIL(error, GAIT_ERROR_DATA, "a track needs at least one key");
    if (track->count > GT_MAX_KEYS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "%d keys; the limit is %d", track->count,
                       GT_MAX_KEYS);
    GT_TRY(check_track_times(track, error));
    size_t stride = (size_t)gt_track_stride(track);
    size_t total = stride * (size_t)track->count;
    for (size_t i = 0; i < total; i++)
        if (!isfinite(track->values[i]))
            return GT_FAIL(error, GAIT_ERROR_DATA, "the value of key %d is not a finite number",
                           (int)(i / stride));
    return GAIT_OK;
}

/* Galloping search, because time usually advances by only a few keys. */
int gt_track_find(const gt_track *track, double time, int hint) {
    const float *times = track->times;
    int low = times[hint] <= time ? hint : 0;
    int step = 1;
    for (; low + step < track->count && times[low + step] <= time; step *= 2)
        low += step;
    for (step /= 2; step > 0; step /= 2)
        if (low + step < track->count && times[low + step] <= time) low += step;
    return low;
}

/* Float quaternions miss unit length by rounding. While the squared length is within this of 1,
 * three terms of the Taylor series of 1 / sqrt are accurate to a double, and much faster. */
static const double QUAT_SERIES_RANGE = 1e-5;

static inline gt_quat unit_rotation_key(const gt_track *track, int key) {
    const float *at = gt_track_value(track, key);
    gt_quat q = {at[0], at[1], at[2], at[3]};
    double excess = gt_quat_dot(q, q) - 1;
    if (fabs(excess) > QUAT_SERIES_RANGE) return gt_quat_unit(q);
    return gt_quat_scale(q, 1 - excess * (0.5 - 0.375 * excess));
}

/* A time on a track: a fraction of the span, in seconds, from one key to the next. */
typedef struct track_segment {
    int key;
    double fraction, span;
} track_segment;

static inline track_segment find_track_segment(const gt_track *track, double time, int hint) {
    int key = gt_track_find(track, time, hint);
    if (key + 1 == track->count || time <= track->times[key] ||
        track->interpolation == GAIT_INTERPOLATION_STEP)
        return (track_segment){key, 0, 0};
    double span = (double)track->times[key + 1] - track->times[key];
    return (track_segment){key, (time - track->times[key]) / span, span};
}

/* Interpolates one component on its own, even if it is part of a quaternion. Cubic tracks use the
 * Hermite basis. */
static inline double interpolate_component(const gt_track *track, track_segment at, int i) {
    const float *a = gt_track_value(track, at.key);
    if (at.fraction == 0) return a[i];
    const float *b = a + gt_track_stride(track);
    double s = at.fraction;
    double r = 1 - s;
    if (track->interpolation == GAIT_INTERPOLATION_LINEAR) return gt_lerp(a[i], b[i], s);
    double tangents = r * a[i + track->width] - s * b[i - track->width];
    return gt_lerp(a[i], b[i], s * s * (3 - 2 * s)) + at.span * s * r * tangents;
}

/* The time derivative of one component of a cubic track, between two keys. */
static double cubic_derivative(const gt_track *track, track_segment at, int i) {
    const float *a = gt_track_value(track, at.key);
    const float *b = a + gt_track_stride(track);
    double s = at.fraction;
    return 6 * s * (1 - s) * ((double)b[i] - a[i]) / at.span +
           (1 - s) * (1 - 3 * s) * a[i + track->width] + s * (3 * s - 2) * b[i - track->width];
}

static bool segment_needs_slerp(const gt_track *track, track_segment at) {
    return track->property == GAIT_PROPERTY_ROTATION &&
           track->interpolation == GAIT_INTERPOLATION_LINEAR && at.fraction > 0;
}

static inline gt_quat slerp_segment(const gt_track *track, track_segment at) {
    return gt_quat_slerp(unit_rotation_key(track, at.key), unit_rotation_key(track, at.key + 1),
                         at.fraction);
}

void gt_track_rotation(const gt_track *track, double time, int *cursor, gt_quat *rotation) {
    track_segment at = find_track_segment(track, time, *cursor);
    *cursor = at.key;
    if (at.fraction == 0)
        *rotation = unit_rotation_key(track, at.key);
    else if (segment_needs_slerp(track, at))
        *rotation = slerp_segment(track, at);
    else
        *rotation = gt_quat_unit(
            (gt_quat){interpolate_component(track, at, 0), interpolate_component(track, at, 1),
                      interpolate_component(track, at, 2), interpolate_component(track, at, 3)});
}

void gt_track_vector(const gt_track *track, double time, int *cursor, gt_vec *vector) {
    track_segment at = find_track_segment(track, time, *cursor);
    *cursor = at.key;
    *vector = (gt_vec){interpolate_component(track, at, 0), interpolate_component(track, at, 1),
                       interpolate_component(track, at, 2)};
}

void gt_track_sample(const gt_track *track, double time, int *cursor, double *value) {
    if (track->property == GAIT_PROPERTY_ROTATION) {
        gt_quat q;
        gt_track_rotation(track, time, cursor, &q);
        memcpy(value, &q, sizeof q);
        return;
    }
    track_segment at = find_track_segment(track, time, *cursor);
    *cursor = at.key;
    for (int i = 0; i < track->width; i++)
        value[i] = interpolate_component(track, at, i);
}

/* Sets key `key` of `cut` to the value and tangents that `track` has at a time. */
static void set_boundary_key(const gt_track *track, float time, gt_track *cut, int key) {
    track_segment at = find_track_segment(track, time, 0);
    float *value = gt_track_value(cut, key);
    cut->times[key] = time;
    if (time == track->times[at.key]) {
        size_t stride = (size_t)gt_track_stride(track);
        memcpy(cut->values + key * stride, track->values + at.key * stride, track_key_bytes(track));
    } else if (segment_needs_slerp(track, at)) {
        gait_quat q = gt_quat_floats(slerp_segment(track, at));
        memcpy(value, &q, sizeof q);
    } else {
        bool sloped = track->interpolation == GAIT_INTERPOLATION_CUBIC && at.fraction > 0;
        for (int i = 0; i < track->width; i++) {
            value[i] = (float)interpolate_component(track, at, i);
            if (!sloped) continue;
            value[i - cut->width] = (float)cubic_derivative(track, at, i);
            value[i + cut->width] = value[i - cut->width];
        }
    }
}

/* A cubic track is constant outside its keys. Its outermost tangents are zeroed, so that they do
 * not bend the spans that were added there. */
static void zero_outer_tangents(const gt_track *track, gt_track *cut) {
    size_t tangent = (size_t)track->width * sizeof(float);
    for (int key = 0; key < cut->count; key++) {
        float *value = gt_track_value(cut, key);
        if (cut->times[key] <= track->times[0]) memset(value - track->width, 0, tangent);
        if (cut->times[key] >= track->times[track->count - 1])
            memset(value + track->width, 0, tangent);
    }
}

gait_status gt_track_cut(const gait_allocator *allocator, gt_track *track, float from, float to,
                         gait_error *error) {
    int first = 0;
    int inner = 0;
    while (first < track->count && track->times[first] <= from)
        first++;
    while (first + inner < track->count && track->times[first + inner] < to)
        inner++;
    gt_track cut = *track;
    GT_TRY(gt_track_alloc(allocator, &cut, to > from ? inner + 2 : 1, error));
    size_t stride = (size_t)gt_track_stride(track);
    memcpy(cut.times + 1, track->times + first, (size_t)inner * sizeof(float));
    memcpy(cut.values + stride, track->values + first * stride,
           (size_t)inner * track_key_bytes(track));
    set_boundary_key(track, from, &cut, 0);
    set_boundary_key(track, to, &cut, cut.count - 1);
    if (track->interpolation == GAIT_INTERPOLATION_CUBIC) zero_outer_tangents(track, &cut);
    gt_track_free(allocator, track);
    *track = cut;
    track->edited = true;
    return GAIT_OK;
}

bool gt_track_varies(const gt_track *track) {
    size_t width = (size_t)track->width;
    size_t floats = (size_t)gt_track_stride(track);
    if (track->interpolation == GAIT_INTERPOLATION_CUBIC)
        for (size_t i = 0; i < width; i++)
            if (track->values[i] != 0 || track->values[2 * width + i] != 0) return true;
    size_t bytes = (size_t)(track->count - 1) * floats * sizeof(float);
    return memcmp(track->values, track->values + floats, bytes) != 0;
}

static size_t track_value_count(const gt_track *track) {
    return (size_t)track->count * (track->interpolation == GAIT_INTERPOLATION_CUBIC ? 3 : 1);
}

void gt_track_transform(gt_track *track, const gt_affine *m) {
    for (size_t i = 0; i < track_value_count(track); i++) {
        float *v = track->values + 3 * i;
        bool is_tangent = track->interpolation == GAIT_INTERPOLATION_CUBIC && i % 3 != 1;
        gt_vec old = {v[0], v[1], v[2]};
        gait_vec3 p =
            gt_vec_floats(is_tangent ? gt_affine_vector(m, old) : gt_affine_point(m, old));
        memcpy(v, &p, sizeof p);
    }
    track->edited = true;
}

void gt_track_rotate(gt_track *track, gt_quat before, gt_quat after) {
    for (size_t i = 0; i < track_value_count(track); i++) {
        float *v = track->values + 4 * i;
        gt_quat old = {v[0], v[1], v[2], v[3]};
        gait_quat q = gt_quat_floats(gt_quat_mul(before, gt_quat_mul(old, after)));
        memcpy(v, &q, sizeof q);
    }
    track->edited = true;
}

void gt_track_align_signs(gt_track *track) {
    for (int key = 1; track->interpolation != GAIT_INTERPOLATION_CUBIC && key < track->count;
         key++) {
        float *v = gt_track_value(track, key);
        float *before = v - 4;
        if (v[0] * before[0] + v[1] * before[1] + v[2] * before[2] + v[3] * before[3] >= 0)
            continue;
        for (int i = 0; i < 4; i++)
            v[i] = -v[i];
    }
}
