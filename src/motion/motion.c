/* Creates and samples motions, and finds the delta between two unwrapped times. */
#include "motion/motion.h"
#include "core/limits.h"

/* The allocation behind gait_motion_create. */
typedef struct owned_motion {
    gait_motion motion;
    gt_arena arena;
} owned_motion;

gait_status gt_keys_alloc(gt_arena *arena, int count, gt_keys *keys, gait_error *error) {
    *keys = (gt_keys){GT_ARENA_NEW(arena, double, count), GT_ARENA_NEW(arena, gait_delta, count),
                      count};
    return keys->times && keys->keys ? GAIT_OK : GT_NO_MEMORY(error);
}

gait_status gt_motion_check(const double *times, const gait_delta *keys, int count,
                            gait_error *error) {
    if (count < 1 || !times || !keys)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a motion needs at least one key");
    if (count > GT_MAX_KEYS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "%d keys; the limit is %d", count, GT_MAX_KEYS);
    for (int i = 0; i < count; i++) {
        if (!isfinite(times[i]) || !gt_delta_finite(keys[i]))
            return GT_FAIL(error, GAIT_ERROR_DATA, "key %d is not a finite number", i);
        if (fabs(times[i]) > GT_MAX_SECONDS)
            return GT_FAIL(error, GAIT_ERROR_LIMIT, "key %d is at %g s; the limit is %d s", i,
                           times[i], GT_MAX_SECONDS);
        if (i > 0 && times[i] <= times[i - 1])
            return GT_FAIL(error, GAIT_ERROR_DATA, "key %d, at %g s, is not after the one at %g s",
                           i, times[i], times[i - 1]);
    }
    return GAIT_OK;
}

gait_motion gt_motion_view(const double *times, const gait_delta *keys, int count) {
    double rate = count > 1 ? (count - 1) / (times[count - 1] - times[0]) : 0;
    return (gait_motion){times, keys, count, isfinite(rate) ? rate : 0};
}

gait_status gait_motion_create(const double *times, const gait_delta *keys, int count,
                               const gait_allocator *allocator, gait_motion **motion,
                               gait_error *error) {
    if (!motion) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no output pointer for the motion");
    *motion = NULL;
    GT_TRY(gt_motion_check(times, keys, count, error));
    gt_arena arena = gt_arena_make(allocator);
    owned_motion *owned = GT_ARENA_NEW(&arena, owned_motion, 1);
    times = gt_arena_copy(&arena, times, (size_t)count, sizeof *times);
    keys = gt_arena_copy(&arena, keys, (size_t)count, sizeof *keys);
    if (!owned || !times || !keys) {
        gt_arena_free(&arena);
        return GT_NO_MEMORY(error);
    }
    *owned = (owned_motion){gt_motion_view(times, keys, count), arena};
    *motion = &owned->motion;
    return GAIT_OK;
}

void gait_motion_destroy(gait_motion *motion) {
    if (motion) gt_arena_free(&((owned_motion *)motion)->arena);
}

double gait_motion_from(const gait_motion *motion) {
    return motion ? motion->times[0] : 0;
}

double gait_motion_to(const gait_motion *motion) {
    return motion ? motion->times[motion->count - 1] : 0;
}

int gait_motion_keys(const gait_motion *motion, const double **times, const gait_delta **keys) {
    if (times) *times = motion ? motion->times : NULL;
    if (keys) *keys = motion ? motion->keys : NULL;
    return motion ? motion->count : 0;
}

/* The last key at or before a time that lies strictly between the first key and the last. */
static int motion_key_before(const gait_motion *motion, double time) {
    const double *times = motion->times;
    int guess = gt_imin((int)((time - times[0]) * motion->keys_per_second), motion->count - 2);
    /* Key times come from floats, so the guess for a time near a key is often off by one. */
    if (time < times[guess])
        guess--;
    else if (time >= times[guess + 1])
        guess++;
    if (times[guess] <= time && time < times[guess + 1]) return guess;
    int low = 0;
    int high = motion->count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

gait_delta gait_motion_at(const gait_motion *motion, double time) {
    if (!motion) return GT_DELTA_ZERO;
    const double *times = motion->times;
    if (!(time > times[0])) return motion->keys[0];
    if (time >= times[motion->count - 1]) return motion->keys[motion->count - 1];
    int key = motion_key_before(motion, time);
    double fraction = (time - times[key]) / (times[key + 1] - times[key]);
    return gt_delta_lerp(motion->keys[key], motion->keys[key + 1], fraction);
}

gt_moment gt_timeline_fold(const gt_timeline *timeline, double playhead) {
    double from = timeline->from;
    double to = timeline->to;
    double length = to - from;
    if (playhead >= from && playhead < to) return (gt_moment){playhead, 0};
    if (timeline->wrap == GAIT_WRAP_ONCE || !(length > 0))
        return (gt_moment){gt_clamp(playhead, from, to), 0};
    double lap = floor((playhead - from) / length);
    double along = gt_clamp(playhead - from - lap * length, 0, length);
    bool returning = timeline->wrap == GAIT_WRAP_PING_PONG && lap != 2 * floor(lap / 2);
    return (gt_moment){returning ? to - along : from + along, lap};
}

/* Composes the rest of the first lap, the whole laps and the start of the last. Laps are counted
 * from `a`, so the result is as precise on the millionth lap as on the first. */
static gait_delta delta_across_laps(const gt_timeline *timeline, const gait_motion *motion,
                                    gt_moment a, gt_moment b) {
    gait_delta start = gait_motion_at(motion, timeline->from);
    gait_delta end = gait_motion_at(motion, timeline->to);
    gait_delta delta = gait_delta_between(gait_motion_at(motion, a.time), end);
    double whole_laps = b.lap - a.lap - 1;
    if (whole_laps != 0)
        delta = gait_delta_then(delta, gt_delta_repeat(gait_delta_between(start, end), whole_laps));
    return gait_delta_then(delta, gait_delta_between(start, gait_motion_at(motion, b.time)));
}

gait_delta gt_timeline_delta(const gt_timeline *timeline, const gait_motion *motion, double from,
                             double to) {
    if (!motion) return GT_DELTA_ZERO;
    gt_moment a = gt_timeline_fold(timeline, from);
    gt_moment b = gt_timeline_fold(timeline, to);
    if (timeline->wrap == GAIT_WRAP_LOOP && a.lap < b.lap)
        return delta_across_laps(timeline, motion, a, b);
    if (timeline->wrap == GAIT_WRAP_LOOP && a.lap > b.lap)
        return gt_delta_inverse(delta_across_laps(timeline, motion, b, a));
    if (a.time == b.time) return GT_DELTA_ZERO;
    return gait_delta_between(gait_motion_at(motion, a.time), gait_motion_at(motion, b.time));
}

gait_delta gait_motion_delta(const gait_motion *motion, double from, double to) {
    if (!isfinite(from) || !isfinite(to)) return GT_DELTA_ZERO;
    gt_timeline whole = {gait_motion_from(motion), gait_motion_to(motion), GAIT_WRAP_LOOP};
    return gt_timeline_delta(&whole, motion, from, to);
}
