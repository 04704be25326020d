/* Keyframe tracks, and their value at any time as glTF defines it. */
#ifndef GT_SCENE_TRACK_H
#define GT_SCENE_TRACK_H

#include "core/affine.h"
#include "core/error.h"
#include "core/memory.h"

#include <gait/scene.h>

enum {
    GT_PROPERTIES = 3, /* the values of gait_property */
    /* A channel that moves no node: morph weights, or an extension's. It is cut and retimed with
     * the others, and only its file knows its target. Its node is GAIT_NONE. */
    GT_OTHER_PROPERTY = 3
};

typedef struct gt_track {
    float *times;
    float *values;
    int count;
    int width; /* floats in a value; a cubic key holds three values */
    int node;
    int property; /* a gait_property, or GT_OTHER_PROPERTY */
    gait_interpolation interpolation;
    int origin;  /* its channel in the file's animation, or GAIT_NONE */
    bool edited; /* its keys are no longer that channel's */
} gt_track;

static inline int gt_property_width(int property) {
    return property == GAIT_PROPERTY_ROTATION ? 4 : 3;
}

/* Floats in a key. */
static inline int gt_track_stride(const gt_track *track) {
    return track->interpolation == GAIT_INTERPOLATION_CUBIC ? 3 * track->width : track->width;
}

/* A key's value. A cubic key's tangents lie before and after it. */
static inline float *gt_track_value(const gt_track *track, int key) {
    size_t tangent = track->interpolation == GAIT_INTERPOLATION_CUBIC ? (size_t)track->width : 0;
    return track->values + (size_t)key * (size_t)gt_track_stride(track) + tangent;
}

/* glTF's word for a gait_property. */
const char *gt_property_name(int property);

/* Gives a track, whose other fields are set, room for `count` zero keys. */
gait_status gt_track_alloc(const gait_allocator *allocator, gt_track *track, int count,
                           gait_error *error);

gait_status gt_track_copy(const gait_allocator *allocator, const gt_track *source, gt_track *copy,
                          gait_error *error);

void gt_track_free(const gait_allocator *allocator, gt_track *track);

/* Fails, naming the key, on no keys, too many, a number that is not finite, or time going back. */
gait_status gt_track_check(const gt_track *track, gait_error *error);

/* Whether its keys are not all alike. */
bool gt_track_varies(const gt_track *track);

/* The last key at or before `time`, or 0. The search starts at `hint`, which may be any key. */
int gt_track_find(const gt_track *track, double time, int hint);

/* Writes `width` numbers; a rotation has length 1. `cursor` is a hint that is kept up to date. */
void gt_track_sample(const gt_track *track, double time, int *cursor, double *value);

/* The same for a rotation track, and for a translation or scale track. */
void gt_track_rotation(const gt_track *track, double time, int *cursor, gt_quat *rotation);
void gt_track_vector(const gt_track *track, double time, int *cursor, gt_vec *vector);

/* Makes a track hold just [from, to], with the same curve there and keys at both ends. */
gait_status gt_track_cut(const gait_allocator *allocator, gt_track *track, float from, float to,
                         gait_error *error);

#endif
