/* Distance curves: estimating a motion's noise, building a curve from a motion or from the host's
 * keys, and looking one up by time or by distance. */
#include "motion/distance.h"
#include "core/limits.h"

/* A key is compared with this many neighbours on each side, if they all lie within this many
 * seconds. Sparser keys are intentional corners. */
enum { JITTER_NEIGHBOURS = 2 };
static const double JITTER_MAX_WINDOW = 0.21;

/* Keys whose residual exceeds the mean by this ratio are corners too. Each round excludes more of
 * them. */
static const double JITTER_OUTLIER_RATIO = 4;
enum { JITTER_ROUNDS = 4 };

/* The seconds over which velocity is averaged: one frame of most clips. */
static const double MOTION_VELOCITY_WINDOW = 1.0 / 30;

/* Returns the distance from a key to the Lagrange cubic through its neighbours. */
static double jitter_residual(const gt_projection *projection, int key) {
    const double *times = projection->motion->times;
    int first = key - JITTER_NEIGHBOURS;
    int last = key + JITTER_NEIGHBOURS;
    if (times[last] - times[first] > JITTER_MAX_WINDOW) return 0;
    gt_vec here = gt_projection_key(projection, key);
    gt_vec off = {0, 0, 0};
    for (int i = first; i <= last; i++) {
        double weight = 1;
        for (int k = first; k <= last; k++)
            if (k != i && k != key) weight *= (times[key] - times[k]) / (times[i] - times[k]);
        off = gt_vec_add(off,
                         gt_vec_scale(gt_vec_sub(gt_projection_key(projection, i), here), weight));
    }
    return gt_vec_length(off);
}

double gt_projection_jitter(const gt_projection *projection) {
    double mean = INFINITY;
    for (int round = 0; round < JITTER_ROUNDS; round++) {
        double sum = 0;
        int count = 0;
        for (int key = JITTER_NEIGHBOURS; key < projection->motion->count - JITTER_NEIGHBOURS;
             key++) {
            double off = jitter_residual(projection, key);
            if (off < JITTER_OUTLIER_RATIO * mean) {
                sum += off;
                count++;
            }
        }
        mean = count > 0 ? sum / count : 0;
    }
    return mean;
}

gait_delta gait_motion_velocity(const gait_motion *motion, double time) {
    double first = gait_motion_from(motion);
    double last = gait_motion_to(motion);
    time = gt_clamp(time, first, last);
    double from = gt_max(time - MOTION_VELOCITY_WINDOW / 2, first);
    double to = gt_min(time + MOTION_VELOCITY_WINDOW / 2, last);
    if (!(to > from)) return GT_DELTA_ZERO;
    gait_delta a = gait_motion_at(motion, from);
    gait_delta b = gait_motion_at(motion, to);
    gt_vec moved = gt_vec_rotate_yaw(gt_vec_sub(gt_delta_offset(b), gt_delta_offset(a)),
                                     gt_sin_cos(-(a.yaw + b.yaw) / 2));
    return gt_delta_make(gt_vec_scale(moved, 1 / (to - from)), (b.yaw - a.yaw) / (to - from));
}

/* Path length is measured in straight chords at least this many times longer than the jitter. Noise
 * then adds under 1% to a walk, and nothing to standing. */
static const double CHORD_PER_JITTER = 10;

/* A marker within this many seconds of a key is on that key, because key times were once floats. */
static const double MARKER_ON_KEY = 1e-6;

/* The allocation behind gait_curve_create. */
typedef struct owned_curve {
    gait_curve curve;
    gt_arena arena;
} owned_curve;

gait_status gt_curve_check(const gait_curve *curve, gait_error *error) {
    const double *times = curve->times;
    const double *distances = curve->distances;
    GT_TRY(gt_basis_check(curve->basis, error));
    if (curve->count < 1) return GT_FAIL(error, GAIT_ERROR_DATA, "a curve needs at least one key");
    for (int i = 0; i < curve->count; i++) {
        if (!(fabs(times[i]) <= GT_MAX_SECONDS) || !isfinite(2 * distances[i]))
            return GT_FAIL(error, GAIT_ERROR_DATA,
                           "key %d needs a finite distance, and a time within %d s", i,
                           GT_MAX_SECONDS);
        if (i > 0 && times[i] <= times[i - 1])
            return GT_FAIL(error, GAIT_ERROR_DATA, "key %d, at %g s, is not after the one at %g s",
                           i, times[i], times[i - 1]);
        if (i > 0 && distances[i] > distances[i - 1])
            return GT_FAIL(error, GAIT_ERROR_DATA,
                           "the curve is not monotonic: it goes the wrong way by %g at key %d, at "
                           "%g s. It must only fall, or only rise and be negated",
                           distances[i] - distances[i - 1], i, times[i]);
    }
    int last = curve->count - 1;
    if (distances[0] >= 0 && distances[last] <= 0 && curve->marker >= times[0] &&
        curve->marker <= times[last])
        return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_DATA, "the curve has no marker: it must be zero somewhere");
}

/* Accumulates distance from the marker's key to one end, chord by chord. Within a chord, a key's
 * progress is its projection onto the chord, and never less than the previous key's. */
static void accumulate_distances(const gt_projection *projection, const double *times, int marker,
                                 int end, double min_chord, double *distances) {
    int step = end > marker ? 1 : -1;
    double travelled = 0;
    for (int from = marker, to = marker; from != end; from = to) {
        gt_vec start = gt_projection_at(projection, times[from]);
        gt_vec chord;
        do {
            to += step;
            chord = gt_vec_sub(gt_projection_at(projection, times[to]), start);
        } while (to != end && gt_vec_length(chord) < min_chord);
        gt_vec along = gt_vec_unit(chord);
        double length = gt_vec_length(chord);
        double reached = 0;
        for (int key = from + step; key != to + step; key += step) {
            double along_chord =
                gt_vec_dot(gt_vec_sub(gt_projection_at(projection, times[key]), start), along);
            reached = key == to ? length : gt_clamp(along_chord, reached, length);
            distances[key] = 0 - step * (travelled + reached);
        }
        travelled += length;
    }
}

gait_status gt_curve_measure(const gt_projection *projection, double marker, gt_arena *arena,
                             gait_curve *curve, gait_error *error) {
    const gait_motion *motion = projection->motion;
    double *times = GT_ARENA_NEW(arena, double, motion->count + 1);
    double *distances = GT_ARENA_NEW(arena, double, motion->count + 1);
    if (!times || !distances) return GT_NO_MEMORY(error);
    marker = gt_clamp(marker, gait_motion_from(motion), gait_motion_to(motion));
    int count = 0;
    int at = GAIT_NONE;
    for (int i = 0; i < motion->count; i++) {
        if (at == GAIT_NONE && motion->times[i] >= marker - MARKER_ON_KEY) {
            at = count;
            if (motion->times[i] > marker + MARKER_ON_KEY) times[count++] = marker;
        }
        times[count++] = motion->times[i];
    }
    double min_chord = CHORD_PER_JITTER * gt_projection_jitter(projection);
    accumulate_distances(projection, times, at, 0, min_chord, distances);
    accumulate_distances(projection, times, at, count - 1, min_chord, distances);
    *curve = (gait_curve){times, distances, times[at], count, projection->basis};
    return gt_curve_check(curve, error);
}

/* Wraps a curve and its arena for the host, or frees the arena if building the curve failed. */
static gait_status finish_owned_curve(gait_status status, gait_curve made, gt_arena *arena,
                                      gait_curve **curve, gait_error *error) {
    owned_curve *owned = status == GAIT_OK ? GT_ARENA_NEW(arena, owned_curve, 1) : NULL;
    if (!owned) {
        gt_arena_free(arena);
        return status == GAIT_OK ? GT_NO_MEMORY(error) : status;
    }
    *owned = (owned_curve){made, *arena};
    *curve = &owned->curve;
    return GAIT_OK;
}

gait_status gait_curve_of_motion(const gait_motion *motion, double marker, gait_basis basis,
                                 const gait_allocator *allocator, gait_curve **curve,
                                 gait_error *error) {
    if (curve) *curve = NULL;
    if (!motion || !curve)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no motion, or no output pointer for the curve");
    if (isnan(marker)) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the marker is not a number");
    GT_TRY(gt_basis_check(basis, error));
    gt_arena arena = gt_arena_make(allocator);
    gait_curve made = {0};
    gait_status status =
        gt_curve_measure(&(gt_projection){motion, basis}, marker, &arena, &made, error);
    return finish_owned_curve(status, made, &arena, curve, error);
}

static gait_status copy_curve_keys(gait_curve *curve, bool negate, gt_arena *arena,
                                   gait_error *error) {
    size_t count = (size_t)curve->count;
    double *distances = gt_arena_copy(arena, curve->distances, count, sizeof(double));
    curve->times = gt_arena_copy(arena, curve->times, count, sizeof(double));
    curve->distances = distances;
    if (!curve->times || !distances) return GT_NO_MEMORY(error);
    for (size_t i = 0; negate && i < count; i++)
        distances[i] = 0 - distances[i];
    curve->marker = curve->times[0];
    GT_TRY(gt_curve_check(curve, error));
    curve->marker = gt_curve_time_near(curve, 0, distances[0] == 0 ? INFINITY : -INFINITY);
    return GAIT_OK;
}

gait_status gait_curve_create(const double *times, const double *distances, int count,
                              gait_basis basis, bool negate, const gait_allocator *allocator,
                              gait_curve **curve, gait_error *error) {
    if (curve) *curve = NULL;
    if (!times || !distances || count < 1 || !curve)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a curve needs at least one key, and an output pointer");
    if (count > GT_MAX_KEYS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "%d keys; the limit is %d", count, GT_MAX_KEYS);
    gt_arena arena = gt_arena_make(allocator);
    gait_curve made = {times, distances, 0, count, basis};
    gait_status status = copy_curve_keys(&made, negate, &arena, error);
    return finish_owned_curve(status, made, &arena, curve, error);
}

void gait_curve_destroy(gait_curve *curve) {
    if (curve) gt_arena_free(&((owned_curve *)curve)->arena);
}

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

/* Counts the values that are below `bound` once multiplied by `sign`, which must leave them sorted.
 * The binary search is branchless, because its branches could not be predicted. */
static inline int count_values_below(const double *values, int count, double sign, double bound) {
    const double *low = values;
    while (count > 1) {
        int half = count / 2;
        low += sign * low[half - 1] < bound ? half : 0;
        count -= half;
    }
    return (int)(low - values) + (sign * *low < bound);
}

int gt_curve_key_after(const gait_curve *curve, double time) {
    int key = count_values_below(curve->times, curve->count, 1, time);
    return key + (key < curve->count && curve->times[key] == time);
}

double gait_curve_distance(const gait_curve *curve, double time) {
    if (!curve) return 0;
    const double *times = curve->times;
    const double *distances = curve->distances;
    int key = gt_curve_key_after(curve, time);
    if (key == 0 || key == curve->count) return distances[gt_imax(key - 1, 0)];
    return gt_lerp(distances[key - 1], distances[key],
                   (time - times[key - 1]) / (times[key] - times[key - 1]));
}

double gt_curve_time_near(const gait_curve *curve, double distance, double near) {
    const double *times = curve->times;
    const double *distances = curve->distances;
    int key = gt_imin(count_values_below(distances, curve->count, -1, -distance), curve->count - 1);
    if (key > 0 && distances[key] < distance)
        return gt_lerp(times[key - 1], times[key],
                       (distances[key - 1] - distance) / (distances[key - 1] - distances[key]));
    if (!(near > times[key])) return times[key];
    int last = count_values_below(distances, curve->count, -1, nextafter(-distance, INFINITY)) - 1;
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
    double from = curve->times[0];
    double period = curve->times[curve->count - 1] - from;
    double first = curve->distances[0];
    double length = gt_curve_length(curve);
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
