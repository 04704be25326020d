/* The first half of baking: chooses the times at which a function is sampled. */
#include "io/fbx/animation/bake.h"

#include "core/limits.h"

static const double INSTANT = 1e-8;     /* Seconds. Keys that are closer count as simultaneous. */
static const double FRAME_SLACK = 0.02; /* Frames. Exporters round times and frame rates. */

enum {
    MAX_FRAMES_BETWEEN_KEYS = 4096, /* Keys that are further apart are sampled more sparsely. */
    MAX_HALVINGS = 3, /* How often a frame may be halved where the function bends sharply. */
    SAMPLE_COST = 8   /* Steps of work, besides those for each curve. */
};

static gait_status add_curve(gt_fbx_baker *baker, gt_fbx_curve *curve) {
    if (!curve || curve->is_flat) return GAIT_OK;
    if (baker->curve_count == baker->curve_capacity) {
        gt_fbx_curve **old = baker->curves;
        baker->curve_capacity = 2 * baker->curve_capacity + 16;
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
        GT_FBX_NEW(baker->graph->file, baker->curves, baker->curve_capacity);
        for (int i = 0; i < baker->curve_count; i++)
            baker->curves[i] = old[i];
    }
    baker->curves[baker->curve_count++] = curve;
    return GAIT_OK;
}

gait_status gt_fbx_bake_depend(gt_fbx_baker *baker, const gt_fbx_animated *animated) {
    if (!animated) return GAIT_OK;
    for (const gt_fbx_driver *driver = animated->bottom; driver; driver = driver->above) {
        baker->driver_count++;
        for (int i = 0; i < 3; i++)
            GT_TRY(add_curve(baker, driver->curves[i]));
        GT_TRY(add_curve(baker, driver->layer->weight_curve));
    }
    return GAIT_OK;
}

typedef struct sampler {
    gt_fbx_baker *baker;
    const gt_fbx_take *take;
    const gt_fbx_function *function;
} sampler;

static double *sample_at(const gt_fbx_baker *baker, int index) {
    return baker->samples + (size_t)index * (size_t)baker->stride;
}

/* Appends the function's value at `source_time` as a sample at `time`. */
static gait_status add_sample(const sampler *s, double time, double source_time) {
    gt_fbx_baker *baker = s->baker;
    gt_fbx_file *file = baker->graph->file;
    int cost = SAMPLE_COST + baker->extra_cost + baker->stride +
               2 * (baker->driver_count + baker->curve_count);
    GT_TRY(gt_fbx_spend(file, (uint64_t)cost, s->take->record));
    if (time - s->take->start > GT_MAX_SECONDS || baker->sample_count == GT_MAX_KEYS)
        return GT_FBX_FAIL(file, s->take->record->offset, GAIT_ERROR_LIMIT,
                           "the take \"%s\" is past the limit of %d seconds or %d keys",
                           s->take->name, GT_MAX_SECONDS, GT_MAX_KEYS);
    size_t used = (size_t)baker->sample_count * (size_t)baker->stride;
    if (used + (size_t)baker->stride > baker->sample_capacity) {
        const double *old = baker->samples;
        baker->sample_capacity = 2 * used + 64 * (size_t)baker->stride;
        GT_FBX_NEW(file, baker->samples, baker->sample_capacity);
        if (used > 0) memcpy(baker->samples, old, used * sizeof *old);
    }
    double *sample = sample_at(baker, baker->sample_count++);
    sample[0] = time - s->take->start;
    s->function->evaluate(s->function->context, source_time, sample + 1);
    return GAIT_OK;
}

/* Whether a value is clearly not half way between two others. */
static bool is_bent(const gt_fbx_part *part, const double *a, const double *middle,
                    const double *b) {
    /* The tolerance between frames is looser: a quarter of a degree, or 0.15%. */
    double tolerance = (part->quantity == GT_FBX_ROTATION ? 30 : 10) * GT_FBX_TOLERANCE;
    if (part->quantity == GT_FBX_ROTATION) {
        gt_quat halfway = gt_quat_slerp((gt_quat){a[0], a[1], a[2], a[3]},
                                        (gt_quat){b[0], b[1], b[2], b[3]}, 0.5);
        double cosine = gt_quat_dot(halfway, (gt_quat){middle[0], middle[1], middle[2], middle[3]});
        return 4 * (1 - cosine * cosine) > tolerance * tolerance;
    }
    double size = part->quantity == GT_FBX_WEIGHTS ? 1 : 0;
    double error = 0;
    for (int i = 0; i < part->width; i++) {
        size = gt_max(size, gt_max(fabs(a[i]), fabs(b[i])));
        error = gt_max(error, fabs((a[i] + b[i]) / 2 - middle[i]));
    }
    return error > tolerance * (part->quantity == GT_FBX_POSITION ? gt_min(size, 1) : size);
}

/* Adds the sample at `to` after the one at `from`, and more between them where it is needed. */
static gait_status add_refined(const sampler *s, double from, double to, int halvings) {
    gt_fbx_baker *baker = s->baker;
    double middle = (from + to) / 2;
    int last = baker->sample_count - 1;
    GT_TRY(add_sample(s, to, to));
    if (halvings == 0) return GAIT_OK;
    GT_TRY(add_sample(s, middle, middle));
    bool bends = false;
    for (int i = 0; i < s->function->part_count; i++) {
        const gt_fbx_part *part = &s->function->parts[i];
        int at = 1 + part->offset;
        bends |= is_bent(part, sample_at(baker, last) + at, sample_at(baker, last + 2) + at,
                         sample_at(baker, last + 1) + at);
    }
    baker->sample_count -= bends ? 2 : 1;
    if (!bends) return GAIT_OK;
    GT_TRY(add_refined(s, from, middle, halvings - 1));
    return add_refined(s, middle, to, halvings - 1);
}

/* Between two keys a curve is one cubic, which is constant if four of its points agree. */
static bool holds_still(const gt_fbx_baker *baker, double from, double to) {
    for (int i = 0; i < baker->curve_count; i++) {
        double value = gt_fbx_curve_at(baker->curves[i], gt_lerp(from, to, 0.125));
        for (int point = 1; point < 4; point++)
            if (gt_fbx_curve_at(baker->curves[i], gt_lerp(from, to, 0.125 + point / 4.0)) != value)
                return false;
    }
    return true;
}

/* Samples from after `from` up to `to`, with no key between them. Keys on consecutive frames are
 * joined directly: whoever baked them saw nothing between, and Euler angles may wrap there. */
static gait_status add_interval(const sampler *s, double from, double to) {
    double frame = 1 / s->baker->graph->frame_rate;
    double start = s->take->start;
    if (to - from <= frame * (1 + FRAME_SLACK) || holds_still(s->baker, from, to))
        return add_sample(s, to, to);
    double step = frame * ceil((to - from) / frame / MAX_FRAMES_BETWEEN_KEYS);
    for (;;) {
        double next = start + step * (floor((from - start) / step + FRAME_SLACK) + 1);
        if (!(next > from && next < to - frame * FRAME_SLACK))
            return add_refined(s, from, to, MAX_HALVINGS);
        GT_TRY(add_refined(s, from, next, MAX_HALVINGS));
        from = next;
    }
}

static bool jumps_at(const gt_fbx_baker *baker, double time, double after) {
    for (int i = 0; i < baker->curve_count; i++) {
        gt_fbx_curve *curve = baker->curves[i];
        if (!curve->may_jump) continue;
        /* To tell a jump from a steep slope, the change across this instant is compared with that
         * across the instant before. A slope gives the same change in both. */
        double before = gt_fbx_curve_at(curve, time - INSTANT);
        double drift = fabs(before - gt_fbx_curve_at(curve, time - 2 * INSTANT));
        /* If the segment before a key holds its start value and the one after holds its end value,
         * the key's own value lasts only an instant. */
        double change = gt_max(fabs(gt_fbx_curve_at(curve, time) - before),
                               fabs(gt_fbx_curve_at(curve, after) - before));
        if (change > 4 * drift + GT_FBX_TOLERANCE) return true;
    }
    return false;
}

static gait_status sample_take(const sampler *s) {
    gt_fbx_baker *baker = s->baker;
    double time = s->take->start;
    double stop = s->take->stop;
    GT_TRY(add_sample(s, time, jumps_at(baker, time, time + INSTANT) ? time + INSTANT : time));
    while (time < stop) {
        double key = INFINITY;
        for (int i = 0; i < baker->curve_count; i++)
            key = gt_min(key, gt_fbx_next_key_time(baker->curves[i], time + INSTANT));
        if (key == INFINITY && holds_still(baker, time, stop)) break;
        key = key > time && key < stop - INSTANT ? key : stop;
        /* What a repeating curve does after the take's end is no part of the take. */
        double after = key < stop ? key + INSTANT : key;
        double ramp = gt_fbx_jump_time(key - s->take->start);
        if (key - time > 3 * ramp && jumps_at(baker, key, after)) {
            GT_TRY(add_interval(s, time, key - 2 * ramp));
            GT_TRY(add_sample(s, key - ramp, after));
            GT_TRY(add_sample(s, key, after));
        } else {
            GT_TRY(add_interval(s, time, key));
        }
        time = key;
    }
    return GAIT_OK;
}

gait_status gt_fbx_bake_sample(gt_fbx_baker *baker, const gt_fbx_take *take,
                               const gt_fbx_function *function) {
    baker->stride = 1 + function->width;
    baker->sample_count = 0;
    gait_status status = sample_take(&(sampler){baker, take, function});
    baker->curve_count = 0;
    baker->driver_count = 0;
    baker->extra_cost = 0;
    return status;
}
