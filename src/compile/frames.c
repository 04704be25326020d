/* The times of the source's keys, and the grid that they suggest. */
#include "compile/keying.h"
#include "core/limits.h"
#include "core/sort.h"

/* Kinks closer than this share of the clip's shortest mean span count as one, which bounds the work
 * when every track has times of its own. */
static const double SAME_KINK = 1.0 / 16;

/* A key this near a frame, in frames, was meant to be on it. */
static const double ON_FRAME = 0.05;

/* A track is taken for what is left of an even one if at least one key in this many is left. */
enum { SPARSEST = 32 };

enum {
    MOST_PARTS = 5, /* of the shortest span, that may be the step: 24 Hz keys on a 120 Hz clock */
    FEWEST_TO_TRIM = 5 /* keys that leave a beat without the first and the last */
};

/* A frame this near an end of the clip, in frames, is that end. */
static const double AT_END = 0.002;

/* Merges a track's times into the rising `kinks`, whose first and last are the clip's ends. */
static int merge(const double *kinks, int count, const gt_track *track, double least, double *to) {
    int merged = 0;
    for (int i = 0, key = 0; i < count; i++) {
        for (; key < track->count && track->times[key] < kinks[i] - least; key++)
            if (i > 0 && track->times[key] > to[merged - 1] + least)
                to[merged++] = track->times[key];
        to[merged++] = kinks[i];
    }
    return merged;
}

gait_status gt_keying_find_kinks(gt_keying *keying, gait_error *error) {
    const gait_clip *clip = keying->clip;
    size_t total = 2;
    double least = INFINITY;
    for (int i = 0; i < keying->channel_count; i++) {
        const gt_track *track = keying->channels[i].track;
        if (!track || !(track->times[track->count - 1] > track->times[0])) continue;
        total += (size_t)track->count;
        least = gt_min(least, SAME_KINK * (track->times[track->count - 1] - track->times[0]) /
                                  track->count);
    }
    size_t room = (size_t)gt_min((double)total, (clip->to - clip->from) / least + 3);
    double *kinks = GT_ARENA_NEW(keying->scratch, double, room);
    double *other = GT_ARENA_NEW(keying->scratch, double, room);
    if (!kinks || !other) return GT_NO_MEMORY(error);
    int count = 2;
    kinks[0] = clip->from, kinks[1] = clip->to;
    for (int i = 0; i < keying->channel_count; i++) {
        const gt_track *track = keying->channels[i].track;
        if (!track || !(track->times[track->count - 1] > track->times[0])) continue;
        double *merged = other;
        count = merge(kinks, count, track, least, merged);
        other = kinks, kinks = merged;
    }
    keying->kinks = kinks, keying->kink_count = count;
    return GAIT_OK;
}

/* How many steps there are between two keys, if all the keys between lie on steps; or else 0. */
static double count_steps(const float *times, int count, double step, double slack) {
    double steps = 0;
    for (int key = 1; key < count; key++) {
        double gap = ((double)times[key] - times[key - 1]) / step;
        if (fabs(gap - round(gap)) > slack) return 0;
        steps += round(gap);
    }
    return steps;
}

/* The step is 0 if there is no beat. The track's ends are left out, as a cut puts them anywhere. */
static gt_beat beat_of(const gt_track *track) {
    int ends = track->count >= FEWEST_TO_TRIM, count = track->count - 2 * ends;
    const float *times = track->times + ends;
    double shortest = INFINITY;
    for (int key = 1; key < count; key++)
        if (times[key] > times[key - 1])
            shortest = gt_min(shortest, (double)times[key] - times[key - 1]);
    for (int parts = 1; count > 2 && parts <= MOST_PARTS; parts++) {
        double steps = count_steps(times, count, shortest / parts, ON_FRAME / parts);
        if (steps > 0) return (gt_beat){times[0], ((double)times[count - 1] - times[0]) / steps};
    }
    return (gt_beat){0, 0};
}

/* Sets a vote's key to the rate that its channel asks for. */
static int collect_votes(const gt_keying *keying, bool even, gt_keyed *votes) {
    double duration = keying->clip->to - keying->clip->from;
    int count = 0;
    for (int i = 0; i < keying->channel_count; i++) {
        if (keying->channels[i].form != GT_ON_GRID) continue;
        const gt_track *track = keying->channels[i].track;
        double step = even ? beat_of(track).step : duration / gt_imax(track->count - 1, 1);
        if (step > 0 && duration <= step * SPARSEST * track->count)
            votes[count++] = (gt_keyed){1 / step, i};
    }
    return count;
}

/* Even tracks vote, and the others only if there are none. Tracks that were thinned out ask for too
 * low a rate, so the upper quartile wins. */
gait_status gt_keying_natural_beat(const gt_keying *keying, gt_beat *beat, gait_error *error) {
    gt_keyed *votes = GT_ARENA_NEW(keying->scratch, gt_keyed, keying->channel_count);
    if (!votes) return GT_NO_MEMORY(error);
    int even = collect_votes(keying, true, votes);
    int count = even > 0 ? even : collect_votes(keying, false, votes);
    if (!gt_sort(&keying->scratch->allocator, votes, count)) return GT_NO_MEMORY(error);
    *beat = (gt_beat){keying->clip->from, keying->clip->to - keying->clip->from};
    if (even > 0)
        *beat = beat_of(keying->channels[votes[count * 3 / 4].index].track);
    else if (count > 0)
        beat->step = 1 / votes[count * 3 / 4].key;
    return GAIT_OK;
}

gt_frames gt_frames_on(const gait_clip *clip, gt_beat beat) {
    double first = ceil((clip->from - beat.anchor) / beat.step + AT_END);
    double last = floor((clip->to - beat.anchor) / beat.step - AT_END);
    if (!(first <= last)) return gt_frames_make(2, clip->from, clip->to, clip->from, clip->to);
    return gt_frames_make((int)gt_min(last - first + 3, GT_MAX_KEYS + 1), clip->from,
                          gt_clamp(beat.anchor + first * beat.step, clip->from, clip->to),
                          gt_clamp(beat.anchor + last * beat.step, clip->from, clip->to), clip->to);
}

double gt_frame_time(const gait_clip *clip, const gt_frames *frames, int frame) {
    if (frame == 0) return clip->from;
    if (frame >= frames->count - 1) return clip->to;
    return gt_lerp(frames->second, frames->last_but_one,
                   (frame - 1.0) / gt_imax(frames->count - 3, 1));
}
