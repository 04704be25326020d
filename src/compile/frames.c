/* Key timing. This file collects the times of the source's keys, and detects the frame rate that
 * they were authored at, which is where the search for a key rate starts. */
#include "compile/keying.h"
#include "core/limits.h"
#include "core/sort.h"

/* Key times closer than this fraction of the shortest mean key interval are merged. That bounds the
 * work when every track has its own times. */
static const double SAME_KEY_FRACTION = 1.0 / 16;

/* A key within this fraction of a frame counts as being on that frame. */
static const double ON_FRAME_TOLERANCE = 0.05;

/* A track counts as a decimated uniform track if it keeps at least one key in this many. */
enum { MAX_DECIMATION = 32 };

enum {
    /* The frame step may be the shortest key interval divided by up to this, as with 24 Hz keys on
     * a 120 Hz clock. */
    MAX_STEP_DIVISOR = 5,
    MIN_KEYS_TO_TRIM = 5 /* With this many keys, a rate can be found without the first and last. */
};

/* A frame within this fraction of a frame of the clip's start or end merges with it. */
static const double CLIP_END_TOLERANCE = 0.002;

/* Merges a track's times into the sorted `key_times`, which start and end with the clip. Writes the
 * result to `to`, and returns its length. */
static int merge_key_times(const double *key_times, int count, const gt_track *track,
                           double min_gap, double *to) {
    int merged = 0;
    for (int i = 0, key = 0; i < count; i++) {
        for (; key < track->count && track->times[key] < key_times[i] - min_gap; key++)
            if (i > 0 && track->times[key] > to[merged - 1] + min_gap)
                to[merged++] = track->times[key];
        to[merged++] = key_times[i];
    }
    return merged;
}

gait_status gt_keying_collect_times(gt_keying *keying, gait_error *error) {
    const gait_clip *clip = keying->clip;
    size_t total = 2;
    double min_gap = INFINITY;
    for (int i = 0; i < keying->channel_count; i++) {
        const gt_track *track = keying->channels[i].track;
        if (!track || !(track->times[track->count - 1] > track->times[0])) continue;
        total += (size_t)track->count;
        min_gap =
            gt_min(min_gap, SAME_KEY_FRACTION * (track->times[track->count - 1] - track->times[0]) /
                                track->count);
    }
    size_t capacity = (size_t)gt_min((double)total, (clip->to - clip->from) / min_gap + 3);
    double *key_times = GT_ARENA_NEW(keying->scratch, double, capacity);
    double *other = GT_ARENA_NEW(keying->scratch, double, capacity);
    if (!key_times || !other) return GT_NO_MEMORY(error);
    int count = 2;
    key_times[0] = clip->from;
    key_times[1] = clip->to;
    for (int i = 0; i < keying->channel_count; i++) {
        const gt_track *track = keying->channels[i].track;
        if (!track || !(track->times[track->count - 1] > track->times[0])) continue;
        double *merged = other;
        count = merge_key_times(key_times, count, track, min_gap, merged);
        other = key_times;
        key_times = merged;
    }
    keying->key_times = key_times;
    keying->key_time_count = count;
    return GAIT_OK;
}

/* Returns the number of steps from the first key to the last, or 0 if any key is off the steps. */
static double count_frame_steps(const float *times, int count, double step, double slack) {
    double steps = 0;
    for (int key = 1; key < count; key++) {
        double gap = ((double)times[key] - times[key - 1]) / step;
        if (fabs(gap - round(gap)) > slack) return 0;
        steps += round(gap);
    }
    return steps;
}

/* Detects a track's uniform spacing; the step is 0 if it has none. The first and last keys are
 * ignored, because cutting a clip can put them anywhere. */
static gt_key_spacing track_spacing(const gt_track *track) {
    int ends = track->count >= MIN_KEYS_TO_TRIM;
    int count = track->count - 2 * ends;
    const float *times = track->times + ends;
    double shortest = INFINITY;
    for (int key = 1; key < count; key++)
        if (times[key] > times[key - 1])
            shortest = gt_min(shortest, (double)times[key] - times[key - 1]);
    for (int parts = 1; count > 2 && parts <= MAX_STEP_DIVISOR; parts++) {
        double steps =
            count_frame_steps(times, count, shortest / parts, ON_FRAME_TOLERANCE / parts);
        if (steps > 0)
            return (gt_key_spacing){times[0], ((double)times[count - 1] - times[0]) / steps};
    }
    return (gt_key_spacing){0, 0};
}

/* Lets each uniformly stored channel vote for a frame rate. Returns the number of votes. */
static int collect_rate_votes(const gt_keying *keying, bool uniform, gt_keyed *votes) {
    double duration = keying->clip->to - keying->clip->from;
    int count = 0;
    for (int i = 0; i < keying->channel_count; i++) {
        if (keying->channels[i].form != GT_FORM_GRID) continue;
        const gt_track *track = keying->channels[i].track;
        double step = uniform ? track_spacing(track).step : duration / gt_imax(track->count - 1, 1);
        if (step > 0 && duration <= step * MAX_DECIMATION * track->count)
            votes[count++] = (gt_keyed){1 / step, i};
    }
    return count;
}

/* Uniformly spaced tracks vote, and the others only if there are none. Decimated tracks vote for
 * too low a rate, so the upper quartile wins. */
gait_status gt_keying_source_spacing(const gt_keying *keying, gt_key_spacing *spacing,
                                     gait_error *error) {
    gt_keyed *votes = GT_ARENA_NEW(keying->scratch, gt_keyed, keying->channel_count);
    if (!votes) return GT_NO_MEMORY(error);
    int uniform = collect_rate_votes(keying, true, votes);
    int count = uniform > 0 ? uniform : collect_rate_votes(keying, false, votes);
    if (!gt_sort(&keying->scratch->allocator, votes, count)) return GT_NO_MEMORY(error);
    *spacing = (gt_key_spacing){keying->clip->from, keying->clip->to - keying->clip->from};
    if (uniform > 0)
        *spacing = track_spacing(keying->channels[votes[count * 3 / 4].index].track);
    else if (count > 0)
        spacing->step = 1 / votes[count * 3 / 4].key;
    return GAIT_OK;
}

gt_frames gt_frames_on(const gait_clip *clip, gt_key_spacing spacing) {
    double first = ceil((clip->from - spacing.anchor) / spacing.step + CLIP_END_TOLERANCE);
    double last = floor((clip->to - spacing.anchor) / spacing.step - CLIP_END_TOLERANCE);
    if (!(first <= last)) return gt_frames_make(2, clip->from, clip->to, clip->from, clip->to);
    return gt_frames_make((int)gt_min(last - first + 3, GT_MAX_KEYS + 1), clip->from,
                          gt_clamp(spacing.anchor + first * spacing.step, clip->from, clip->to),
                          gt_clamp(spacing.anchor + last * spacing.step, clip->from, clip->to),
                          clip->to);
}

double gt_frame_time(const gait_clip *clip, const gt_frames *frames, int frame) {
    if (frame == 0) return clip->from;
    if (frame >= frames->count - 1) return clip->to;
    return gt_lerp(frames->second, frames->last_but_one,
                   (frame - 1.0) / gt_imax(frames->count - 3, 1));
}
