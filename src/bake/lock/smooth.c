#include "bake/lock/smooth.h"

/* A walk along the keys. */
typedef struct cursor {
    int key;
    int moves;      /* so far */
    double seconds; /* from the key at which it began */
} cursor;

/* Moves to the next key (1) or the previous (-1). False at the clip's end, or after a whole lap. */
static bool advance(const gt_lock_clip *clip, cursor *at, int direction) {
    int last = clip->count - 1;
    if (at->key == (direction > 0 ? last : 0)) {
        if (!clip->analysis->summary.loops) return false;
        at->key = last - at->key;
    }
    at->seconds += gt_lock_seconds(clip, direction > 0 ? at->key : at->key - 1);
    at->key += direction;
    return ++at->moves <= last;
}

/* The biweight kernel: 1 at 0, and falling smoothly to 0 at the radius. */
static double kernel(double seconds, double radius) {
    double left = 1 - seconds * seconds / (radius * radius);
    return left * left;
}

/* The time that a key stands for: half of the step on each side. */
static double key_seconds(const gt_lock_clip *clip, int key) {
    cursor before = {.key = key};
    cursor after = {.key = key};
    advance(clip, &before, -1);
    advance(clip, &after, 1);
    return (before.seconds + after.seconds) / 2;
}

void gt_lock_smooth(const gt_lock_clip *clip, const double *values, double radius,
                    double *smoothed) {
    for (int k = 0; k < clip->count; k++) {
        double weights = key_seconds(clip, k);
        double sum = weights * values[k];
        for (int direction = -1; direction <= 1; direction += 2)
            for (cursor at = {.key = k}; advance(clip, &at, direction) && at.seconds < radius;) {
                double weight = kernel(at.seconds, radius) * key_seconds(clip, at.key);
                sum += weight * values[at.key];
                weights += weight;
            }
        smoothed[k] = weights > 0 ? sum / weights : values[k];
    }
}

void gt_lock_bump(const gt_lock_clip *clip, int key, double peak, double radius, double *values) {
    values[key] = gt_max(values[key], peak);
    for (int direction = -1; direction <= 1; direction += 2)
        for (cursor at = {.key = key}; advance(clip, &at, direction) && at.seconds < radius;)
            values[at.key] = gt_max(values[at.key], peak * kernel(at.seconds, radius));
    if (!clip->analysis->summary.loops) return;
    values[0] = gt_max(values[0], values[clip->count - 1]);
    values[clip->count - 1] = values[0];
}
