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
    track->times = track->values = NULL;
    track->count = 0;
}

static gait_status keep_if_whole(const gait_allocator *allocator, gt_track *track,
                                 gait_error *error) {
    if (track->times && track->values) return GAIT_OK;
    gt_track_free(allocator, track);
    return GT_NO_MEMORY(error);
}

static size_t key_size(const gt_track *track) {
    return (size_t)gt_track_stride(track) * sizeof(float);
}

gait_status gt_track_alloc(const gait_allocator *allocator, gt_track *track, int count,
                           gait_error *error) {
    track->count = count;
    track->times = gt_alloc(allocator, (size_t)count, sizeof(float));
    track->values = gt_alloc(allocator, (size_t)count, key_size(track));
    return keep_if_whole(allocator, track, error);
}

gait_status gt_track_copy(const gait_allocator *allocator, const gt_track *source, gt_track *copy,
                          gait_error *error) {
    *copy = *source;
    copy->times = gt_copy(allocator, source->times, (size_t)source->count, sizeof(float));
    copy->values = gt_copy(allocator, source->values, (size_t)source->count, key_size(source));
    return keep_if_whole(allocator, copy, error);
}

static gait_status check_times(const gt_track *track, gait_error *error) {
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
    GT_TRY(check_times(track, error));
    size_t stride = (size_t)gt_track_stride(track), total = stride * (size_t)track->count;
    for (size_t i = 0; i < total; i++)
        if (!isfinite(track->values[i]))
            return GT_FAIL(error, GAIT_ERROR_DATA, "the value of key %d is not a finite number",
                           (int)(i / stride));
    return GAIT_OK;
}

/* Time mostly moves on by a few keys, so the search widens from the hint before it narrows. */
int gt_track_find(const gt_track *track, double time, int hint) {
    const float *times = track->times;
    int low = times[hint] <= time ? hint : 0, step = 1;
    for (; low + step < track->count && times[low + step] <= time; step *= 2)
        low += step;
    for (step /= 2; step > 0; step /= 2)
        if (low + step < track->count && times[low + step] <= time) low += step;
    return low;
}

/* Floats miss length 1 by their rounding. Within this much of a squared length, three terms of the
 * series for 1 / sqrt are as exact as a double, and much faster. */
static const double NEARLY_UNIT = 1e-5;

static inline gt_quat rotation_key(const gt_track *track, int key) {
    const float *at = gt_track_value(track, key);
    gt_quat q = {at[0], at[1], at[2], at[3]};
    double excess = gt_quat_dot(q, q) - 1;
    if (fabs(excess) > NEARLY_UNIT) return gt_quat_unit(q);
    return gt_quat_scale(q, 1 - excess * (0.5 - 0.375 * excess));
}

/* A place on a track: a share of the way from one key to the next. */
typedef struct place {
    int key;
    double share, span;
} place;

static inline place locate(const gt_track *track, double time, int hint) {
    int key = gt_track_find(track, time, hint);
    if (key + 1 == track->count || time <= track->times[key] ||
        track->interpolation == GAIT_INTERPOLATION_STEP)
        return (place){key, 0, 0};
    double span = (double)track->times[key + 1] - track->times[key];
    return (place){key, (time - track->times[key]) / span, span};
}

/* One component, with no regard for its being part of a rotation. */
static inline double component(const gt_track *track, place at, int i) {
    const float *a = gt_track_value(track, at.key);
    if (at.share == 0) return a[i];
    const float *b = a + gt_track_stride(track);
    double s = at.share, r = 1 - s;
    if (track->interpolation == GAIT_INTERPOLATION_LINEAR) return gt_lerp(a[i], b[i], s);
    double tangents = r * a[i + track->width] - s * b[i - track->width];
    return gt_lerp(a[i], b[i], s * s * (3 - 2 * s)) + at.span * s * r * tangents;
}

/* The rate of one component of a cubic track, inside a span. */
static double slope(const gt_track *track, place at, int i) {
    const float *a = gt_track_value(track, at.key), *b = a + gt_track_stride(track);
    double s = at.share;
    return 6 * s * (1 - s) * ((double)b[i] - a[i]) / at.span +
           (1 - s) * (1 - 3 * s) * a[i + track->width] + s * (3 * s - 2) * b[i - track->width];
}

static bool is_slerped(const gt_track *track, place at) {
    return track->property == GAIT_PROPERTY_ROTATION &&
           track->interpolation == GAIT_INTERPOLATION_LINEAR && at.share > 0;
}

static inline gt_quat slerp(const gt_track *track, place at) {
    return gt_quat_slerp(rotation_key(track, at.key), rotation_key(track, at.key + 1), at.share);
}

void gt_track_rotation(const gt_track *track, double time, int *cursor, gt_quat *rotation) {
    place at = locate(track, time, *cursor);
    *cursor = at.key;
    if (at.share == 0)
        *rotation = rotation_key(track, at.key);
    else if (is_slerped(track, at))
        *rotation = slerp(track, at);
    else
        *rotation = gt_quat_unit((gt_quat){component(track, at, 0), component(track, at, 1),
                                           component(track, at, 2), component(track, at, 3)});
}

void gt_track_vector(const gt_track *track, double time, int *cursor, gt_vec *vector) {
    place at = locate(track, time, *cursor);
    *cursor = at.key;
    *vector = (gt_vec){component(track, at, 0), component(track, at, 1), component(track, at, 2)};
}

void gt_track_sample(const gt_track *track, double time, int *cursor, double *value) {
    if (track->property == GAIT_PROPERTY_ROTATION) {
        gt_quat q;
        gt_track_rotation(track, time, cursor, &q);
        memcpy(value, &q, sizeof q);
        return;
    }
    place at = locate(track, time, *cursor);
    *cursor = at.key;
    for (int i = 0; i < track->width; i++)
        value[i] = component(track, at, i);
}

/* Writes to key `key` of `cut` a key that lies on the curve of `track`. */
static void split(const gt_track *track, float time, gt_track *cut, int key) {
    place at = locate(track, time, 0);
    float *value = gt_track_value(cut, key);
    cut->times[key] = time;
    if (time == track->times[at.key]) {
        size_t stride = (size_t)gt_track_stride(track);
        memcpy(cut->values + key * stride, track->values + at.key * stride, key_size(track));
    } else if (is_slerped(track, at)) {
        gait_quat q = gt_quat_floats(slerp(track, at));
        memcpy(value, &q, sizeof q);
    } else {
        bool sloped = track->interpolation == GAIT_INTERPOLATION_CUBIC && at.share > 0;
        for (int i = 0; i < track->width; i++) {
            value[i] = (float)component(track, at, i);
            if (sloped) value[i - cut->width] = value[i + cut->width] = (float)slope(track, at, i);
        }
    }
}

/* A cubic track holds outside its keys, so its outer tangents must not bend the added spans. */
static void level_outer_tangents(const gt_track *track, gt_track *cut) {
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
    int first = 0, inner = 0;
    while (first < track->count && track->times[first] <= from)
        first++;
    while (first + inner < track->count && track->times[first + inner] < to)
        inner++;
    gt_track cut = *track;
    GT_TRY(gt_track_alloc(allocator, &cut, to > from ? inner + 2 : 1, error));
    size_t stride = (size_t)gt_track_stride(track);
    memcpy(cut.times + 1, track->times + first, (size_t)inner * sizeof(float));
    memcpy(cut.values + stride, track->values + first * stride, (size_t)inner * key_size(track));
    split(track, from, &cut, 0);
    split(track, to, &cut, cut.count - 1);
    if (track->interpolation == GAIT_INTERPOLATION_CUBIC) level_outer_tangents(track, &cut);
    gt_track_free(allocator, track);
    *track = cut;
    track->edited = true;
    return GAIT_OK;
}

bool gt_track_varies(const gt_track *track) {
    size_t width = (size_t)track->width, floats = (size_t)gt_track_stride(track);
    if (track->interpolation == GAIT_INTERPOLATION_CUBIC)
        for (size_t i = 0; i < width; i++)
            if (track->values[i] != 0 || track->values[2 * width + i] != 0) return true;
    size_t bytes = (size_t)(track->count - 1) * floats * sizeof(float);
    return memcmp(track->values, track->values + floats, bytes) != 0;
}
