/* The storage of a clip's poses. Keys are quantised to 16 bits on a uniform grid of frames, with
 * eight joints side by side, so sampling needs no cursor and no search. A track that the grid
 * cannot hold is "loose": it has timed float keys, and its lane of the grid is zero.
 *
 * Translations and scales are stored as differences from the neutral pose, which is the rest pose,
 * or the identity in an additive clip. Tracks that never leave it cost no memory and no time. */
#ifndef GT_POSE_KEYS_H
#define GT_POSE_KEYS_H

#include "pose/skeleton.h"

#include <math.h>

enum {
    GT_KEY_ONE = 32767,            /* A key's value for a quaternion component of 1. */
    GT_FRAME_WEIGHT_ONE = 1 << 14, /* The fixed-point weight of a whole frame. */
    /* Padding before the first frame and after the last, since rows are always read eight wide. */
    GT_KEY_MARGIN = GT_LANES
};

/* The rotations of a group: four rows of eight keys. */
typedef struct gt_rotation_keys {
    int first;  /* An index into `values` at frame 0, or GAIT_NONE if all eight are neutral. */
    int stride; /* Values per frame: the clip's stride, or 0 if they are constant. */
} gt_rotation_keys;

/* Returns the index of a key within its group. Keys of x and y are interleaved in fours, followed
 * by those of z and w, so that one load serves two rows. */
static inline int gt_rotation_key_index(int row, int lane) {
    return row / 2 * 2 * GT_LANES + lane / 4 * GT_LANES + row % 2 * 4 + lane % 4;
}

/* The translations or scales of a group, decoded as middle + key * GT_FRAME_WEIGHT_ONE * unit. Only
 * the `width` lanes from the first animated one to the last have keys; the others have a unit of 0.
 */
typedef struct gt_vector_keys {
    float middle[3][GT_LANES], unit[3][GT_LANES];
    int group;
    int is_scale;
    int first; /* The index in `values` that lane 0 of the first row would have at frame 0. */
    int width;
} gt_vector_keys;

/* The same values as gait_property. */
enum { GT_LOOSE_TRANSLATION, GT_LOOSE_ROTATION, GT_LOOSE_SCALE };

typedef struct gt_loose_track {
    int rank; /* The rank of its joint. */
    int property;
    int first, count;
} gt_loose_track;

/* A float key, interpolated linearly. A discontinuity is two keys at one time, of which the second
 * applies from then on. */
typedef struct gt_loose_key {
    float time;
    float value[4];
} gt_loose_key;

/* Frames are uniform from the second to the last but one. The first and last are at the clip's
 * ends, so a clip that was cut between two source keys still has frames on all the others. */
typedef struct gt_frames {
    double second, last_but_one;       /* The times of those two frames. */
    double lead_rate, rate, tail_rate; /* Frames per second before, between and after those. */
    int count;                         /* At least 2. */
} gt_frames;

/* Returns 0 for a span too short to have a rate, which then shows its first frame. */
static inline double gt_frame_rate(int spans, double seconds) {
    return seconds > 0 && isfinite(spans / seconds) ? spans / seconds : 0;
}

static inline gt_frames gt_frames_make(int count, double from, double second, double last_but_one,
                                       double to) {
    return (gt_frames){second,
                       last_but_one,
                       gt_frame_rate(1, second - from),
                       gt_frame_rate(count - 3, last_but_one - second),
                       gt_frame_rate(1, to - last_but_one),
                       count};
}

/* Converts a time to a fractional frame index, from 0 at `from` to count - 1 at the clip's end. */
static inline double gt_frames_position(const gt_frames *frames, double from, double time) {
    if (time < frames->second) return (time - from) * frames->lead_rate;
    if (time < frames->last_but_one) return 1 + (time - frames->second) * frames->rate;
    return frames->count - 2 + (time - frames->last_but_one) * frames->tail_rate;
}

typedef struct gt_clip_keys {
    const int16_t *values;
    const gt_rotation_keys *rotations; /* One for each group. */
    const gt_vector_keys *vectors;     /* In order of group. */
    const gt_loose_track *loose;
    const gt_loose_key *loose_keys;
    gt_frames frames;
    int frame_stride;
    gt_extent extent; /* Beyond this the keys are neutral. */
    int value_count, vector_count, loose_count, loose_key_count;
} gt_clip_keys;

/* Derives `extent` from the other fields, which need not have been validated. `rotations` has
 * `group_count` items. */
gt_extent gt_keys_extent(const gt_clip_keys *keys, int group_count);

#endif
