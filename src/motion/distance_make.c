/* Making a distance curve: from a motion, or from the host's keys. */
#include "core/limits.h"
#include "motion/distance.h"

/* The way is measured in straight legs at least this many times the jitter long. Noise then adds
 * under 1% to a walk, and nothing to a stand. */
static const double LEG = 10;

/* A marker within this many seconds of a key is on it: key times have been floats. */
static const double ON_KEY = 1e-6;

/* What gait_curve_create hands out. */
typedef struct owned_curve {
    gait_curve curve;
    gt_arena arena;
} owned_curve;

gait_status gt_curve_check(const gait_curve *curve, gait_error *error) {
    const double *times = curve->times, *distances = curve->distances;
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

/* Walks from the marker's key to one end, leg by leg. Within a leg, a key has got as far as its
 * shadow on that leg, and never less far than the key before. */
static void spread(const gt_way *way, const double *times, int marker, int end, double leg,
                   double *distances) {
    int step = end > marker ? 1 : -1;
    double gone = 0;
    for (int from = marker, to = marker; from != end; from = to) {
        gt_vec start = gt_way_at(way, times[from]), chord;
        do {
            to += step;
            chord = gt_vec_sub(gt_way_at(way, times[to]), start);
        } while (to != end && gt_vec_length(chord) < leg);
        gt_vec along = gt_vec_unit(chord);
        double length = gt_vec_length(chord), reached = 0;
        for (int key = from + step; key != to + step; key += step) {
            double shadow = gt_vec_dot(gt_vec_sub(gt_way_at(way, times[key]), start), along);
            reached = key == to ? length : gt_clamp(shadow, reached, length);
            distances[key] = 0 - step * (gone + reached);
        }
        gone += length;
    }
}

gait_status gt_curve_measure(const gt_way *way, double marker, gt_arena *arena, gait_curve *curve,
                             gait_error *error) {
    const gait_motion *motion = way->motion;
    double *times = GT_ARENA_NEW(arena, double, motion->count + 1);
    double *distances = GT_ARENA_NEW(arena, double, motion->count + 1);
    if (!times || !distances) return GT_NO_MEMORY(error);
    marker = gt_clamp(marker, gait_motion_from(motion), gait_motion_to(motion));
    int count = 0, at = GAIT_NONE;
    for (int i = 0; i < motion->count; i++) {
        if (at == GAIT_NONE && motion->times[i] >= marker - ON_KEY) {
            at = count;
            if (motion->times[i] > marker + ON_KEY) times[count++] = marker;
        }
        times[count++] = motion->times[i];
    }
    double leg = LEG * gt_way_jitter(way);
    spread(way, times, at, 0, leg, distances);
    spread(way, times, at, count - 1, leg, distances);
    *curve = (gait_curve){times, distances, times[at], count, way->basis};
    return gt_curve_check(curve, error);
}

/* Hands out a curve with its arena, or frees that if making the curve failed. */
static gait_status hand_out(gait_status status, gait_curve made, gt_arena *arena,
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
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no motion, or no place for the curve");
    if (isnan(marker)) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the marker is not a number");
    GT_TRY(gt_basis_check(basis, error));
    gt_arena arena = gt_arena_make(allocator);
    gait_curve made = {0};
    gait_status status = gt_curve_measure(&(gt_way){motion, basis}, marker, &arena, &made, error);
    return hand_out(status, made, &arena, curve, error);
}

static gait_status adopt_keys(gait_curve *curve, bool negate, gt_arena *arena, gait_error *error) {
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
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a curve needs at least one key, and a place");
    if (count > GT_MAX_KEYS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "%d keys; the limit is %d", count, GT_MAX_KEYS);
    gt_arena arena = gt_arena_make(allocator);
    gait_curve made = {times, distances, 0, count, basis};
    gait_status status = adopt_keys(&made, negate, &arena, error);
    return hand_out(status, made, &arena, curve, error);
}

void gait_curve_destroy(gait_curve *curve) {
    if (curve) gt_arena_free(&((owned_curve *)curve)->arena);
}
