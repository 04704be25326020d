/* The times of the source's keys, and the grid that they suggest. */
#include "build/keying.h"
#include "core/limits.h"
#include "core/sort.h"

/* Kinks closer than this share of the clip's shortest mean span count as one, which bounds the work
 * when every track has times of its own. */
static const double SAME_KINK = 1.0 / 16;

/* A key this near a frame, in frames, was meant to be on it. */
static const double ON_FRAME = 0.05;

/* A track is taken for what is left of an even one if at least one key in this many is left. */
enum { SPARSEST = 32 };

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

/* How many even spans the track's keys lie on the ends of; 0 if none do. */
static double even_spans(const gt_track *track) {
    double shortest = INFINITY, spans = 0;
    for (int key = 1; key < track->count; key++)
        if (track->times[key] > track->times[key - 1])
            shortest = gt_min(shortest, (double)track->times[key] - track->times[key - 1]);
    for (int key = 1; key < track->count; key++) {
        double frames = ((double)track->times[key] - track->times[key - 1]) / shortest;
        if (fabs(frames - round(frames)) > ON_FRAME) return 0;
        spans += round(frames);
    }
    return spans <= (double)SPARSEST * track->count ? spans : 0;
}

static int collect_votes(const gt_keying *keying, bool even, gt_keyed *votes, int64_t *voters) {
    double duration = keying->clip->to - keying->clip->from;
    int count = 0;
    for (int i = 0; i < keying->channel_count; i++) {
        if (keying->channels[i].form != GT_ON_GRID) continue;
        const gt_track *track = keying->channels[i].track;
        double length = (double)track->times[track->count - 1] - track->times[0];
        if (!(length > 0) || (even && track->count < 3)) continue;
        double spans = even ? even_spans(track) : track->count - 1;
        if (spans == 0) continue;
        votes[count++] = (gt_keyed){
            gt_clamp(round(spans * duration / length), 1, (double)SPARSEST * track->count),
            track->count};
        *voters += track->count;
    }
    return count;
}

/* The keys of even tracks vote, and those of the others only if there are none. Tracks that were
 * thinned out ask for too few spans, so the upper quartile wins. */
gait_status gt_keying_natural_spans(const gt_keying *keying, int *spans, gait_error *error) {
    gt_keyed *votes = GT_ARENA_NEW(keying->scratch, gt_keyed, keying->channel_count);
    if (!votes) return GT_NO_MEMORY(error);
    int64_t voters = 0;
    int count = collect_votes(keying, true, votes, &voters);
    if (count == 0) count = collect_votes(keying, false, votes, &voters);
    if (!gt_sort(&keying->scratch->allocator, votes, count)) return GT_NO_MEMORY(error);
    *spans = 1;
    for (int64_t left = voters * 3 / 4; left > 0; left -= votes++->index)
        *spans = (int)gt_min(votes->key, GT_MAX_SAMPLES);
    return GAIT_OK;
}
