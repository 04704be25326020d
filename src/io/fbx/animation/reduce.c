/* The second half of baking: keeps the samples that interpolation cannot replace. */
#include "io/fbx/animation/bake.h"

#include <float.h>

/* A fraction of a value's size below which a change is the noise of an exporter's floats. */
static const double NOISE = 2e-6;

typedef struct reducer {
    const gt_fbx_baker *baker;
    const gt_fbx_part *part;
    double tolerance, noise;
} reducer;

static double time_of(const reducer *r, int sample) {
    return r->baker->samples[(size_t)sample * (size_t)r->baker->stride];
}

static double *value_of(const reducer *r, int sample) {
    return r->baker->samples + (size_t)sample * (size_t)r->baker->stride + 1 + r->part->offset;
}

static gt_quat quat_of(const reducer *r, int sample) {
    const double *v = value_of(r, sample);
    return (gt_quat){v[0], v[1], v[2], v[3]};
}

static bool are_same(const reducer *r, int a, int b) {
    for (int i = 0; i < r->part->width; i++)
        if (fabs(value_of(r, a)[i] - value_of(r, b)[i]) > r->noise) return false;
    return true;
}

/* Puts each quaternion in the hemisphere of the one before. */
static void align_rotations(const reducer *r) {
    for (int sample = 1; sample < r->baker->sample_count; sample++) {
        if (gt_quat_dot(quat_of(r, sample - 1), quat_of(r, sample)) >= 0) continue;
        for (int i = 0; i < r->part->width; i++)
            value_of(r, sample)[i] *= -1;
    }
}

/* A position's tolerance is a fraction of its range of values, counting at most a metre. A relative
 * tolerance works under a parent of any scale, and the cap keeps a long walk from making the feet
 * slide. */
static void set_tolerance(reducer *r) {
    bool is_relative = r->part->quantity == GT_FBX_POSITION || r->part->quantity == GT_FBX_SCALE;
    double size = is_relative ? 0 : 1;
    double range = 0;
    for (int sample = 0; is_relative && sample < r->baker->sample_count; sample++) {
        for (int i = 0; i < r->part->width; i++) {
            size = gt_max(size, fabs(value_of(r, sample)[i]));
            range = gt_max(range, fabs(value_of(r, sample)[i] - value_of(r, 0)[i]));
        }
    }
    r->noise = NOISE * gt_min(size, 1);
    r->tolerance = GT_FBX_TOLERANCE;
    if (r->part->quantity == GT_FBX_POSITION)
        r->tolerance = gt_max(r->noise, GT_FBX_TOLERANCE * gt_min(range, 1));
}

/* The rotation vector from one sample to another, in which slerp is a straight line. Returns false
 * past a third of a turn, well before the shorter way round becomes ambiguous. */
static bool rotation_between(const reducer *r, int from, int to, double vector[3]) {
    gt_quat q = gt_quat_mul(gt_quat_inverse(quat_of(r, from)), quat_of(r, to));
    double square = q.x * q.x + q.y * q.y + q.z * q.z;
    /* The angle over the sine of its half. Small angles, the usual case, take the series. */
    double factor = square < 0.01 ? 2 + square * (1.0 / 3 + square * 0.15)
                                  : 2 * gt_atan2(sqrt(square), q.w) / sqrt(square);
    vector[0] = factor * q.x;
    vector[1] = factor * q.y;
    vector[2] = factor * q.z;
    return q.w >= 0.5;
}

/* The furthest sample that a straight line from `from` can reach without missing one on the way.
 * Each sample narrows the range of slopes that are allowed (the swinging door algorithm). */
static int reach(const reducer *r, int from, int last, double *lowest, double *highest) {
    bool is_rotation = r->part->quantity == GT_FBX_ROTATION;
    int width = is_rotation ? 3 : r->part->width;
    for (int i = 0; i < width; i++) {
        lowest[i] = -INFINITY;
        highest[i] = INFINITY;
    }
    for (int to = from + 1; to <= last; to++) {
        double rotation[3];
        double per_second = 1 / (time_of(r, to) - time_of(r, from));
        if (is_rotation && !rotation_between(r, from, to, rotation))
            return gt_imax(from + 1, to - 1);
        for (int i = 0; i < width; i++) {
            double value = value_of(r, to)[i];
            double slope = per_second * (is_rotation ? rotation[i] : value - value_of(r, from)[i]);
            double slack =
                per_second * r->tolerance * (r->part->quantity == GT_FBX_SCALE ? fabs(value) : 1);
            if (slope < lowest[i] || slope > highest[i]) return to - 1;
            lowest[i] = gt_max(lowest[i], slope - slack);
            highest[i] = gt_min(highest[i], slope + slack);
        }
    }
    return last;
}

static bool is_jump(const reducer *r, int to) {
    return time_of(r, to) - time_of(r, to - 1) < 1.5 * gt_fbx_jump_time(time_of(r, to));
}

/* Times must increase as floats too, so a key may replace the one before it. */
static void add_key(const reducer *r, int sample, gt_fbx_keys *keys) {
    float time = (float)time_of(r, sample);
    if (keys->count > 0 && time <= keys->times[keys->count - 1]) time = keys->times[--keys->count];
    keys->times[keys->count] = time;
    float *value = keys->values + (size_t)keys->count++ * (size_t)keys->width;
    for (int i = 0; i < keys->width; i++) {
        double number = value_of(r, sample)[i];
        value[i] = fabs(number) <= FLT_MAX ? (float)number : 0;
    }
}

gait_status gt_fbx_bake_reduce(gt_fbx_baker *baker, const gt_fbx_part *part, gt_fbx_keys *keys) {
    gt_fbx_file *file = baker->graph->file;
    reducer r = {.baker = baker, .part = part};
    if (part->quantity == GT_FBX_ROTATION) align_rotations(&r);
    set_tolerance(&r);
    int last = baker->sample_count - 1;
    while (last > 0 && are_same(&r, last - 1, baker->sample_count - 1))
        last--;
    *keys = (gt_fbx_keys){.width = part->width, .is_stepped = last > 0, .end = time_of(&r, last)};
    if (last > 0 && last + 1 < baker->sample_count && is_jump(&r, last))
        keys->end = time_of(&r, last + 1);
    for (int sample = 1; sample <= last && keys->is_stepped; sample++)
        keys->is_stepped = is_jump(&r, sample) || are_same(&r, sample - 1, sample);

    double *slopes;
    GT_FBX_NEW(file, slopes, 2 * part->width);
    GT_FBX_NEW(file, keys->times, last + 2);
    GT_FBX_NEW(file, keys->values, (size_t)(last + 2) * (size_t)part->width);
    add_key(&r, 0, keys);
    for (int kept = 0; kept < last;) {
        int next = kept + 1;
        while (keys->is_stepped && next < last && are_same(&r, kept, next))
            next++;
        kept = keys->is_stepped ? next : reach(&r, kept, last, slopes, slopes + part->width);
        add_key(&r, kept, keys);
    }
    return GAIT_OK;
}
