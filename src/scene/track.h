/* Keyframe tracks: sampling them as glTF specifies, checking them, and editing their keys.
 * Animations are made of these. */
#ifndef GT_SCENE_TRACK_H
#define GT_SCENE_TRACK_H

#include "core/affine.h"
#include "core/error.h"
#include "core/memory.h"

#include <gait/scene.h>

enum {
    GT_PROPERTIES = 3, /* The number of gait_property values. */
    /* Marks a channel that does not transform a node, such as morph weights. It is trimmed and
     * retimed with the others, but only the source file knows its target. Its node is GAIT_NONE. */
    GT_OTHER_PROPERTY = 3
};

/* What one animated number stands for, if it is no part of a transform. */
typedef struct gt_curve_target {
    const char *name;
    int node, morph; /* The mesh's node and the index of its morph target, or both GAIT_NONE. */
    float rest;
} gt_curve_target;

typedef struct gt_track {
    float *times;
    float *values;
    int count;
    int width; /* Floats in one value. A cubic key holds three values. */
    int node;
    int property; /* A gait_property, or GT_OTHER_PROPERTY. */
    gait_interpolation interpolation;
    int origin;  /* The index of its channel in the source file's animation, or GAIT_NONE. */
    bool edited; /* Whether its keys differ from that channel's. */
    /* For GT_OTHER_PROPERTY: a target for each float of a value, or NULL. The scene owns them. */
    const gt_curve_target *curves;
} gt_track;

static inline int gt_property_width(int property) {
    return property == GAIT_PROPERTY_ROTATION ? 4 : 3;
}

/* The number of floats in one key. */
static inline int gt_track_stride(const gt_track *track) {
    return track->interpolation == GAIT_INTERPOLATION_CUBIC ? 3 * track->width : track->width;
}

/* Points at a key's value. A cubic key's in-tangent is before it, and its out-tangent after it. */
static inline float *gt_track_value(const gt_track *track, int key) {
    size_t tangent = track->interpolation == GAIT_INTERPOLATION_CUBIC ? (size_t)track->width : 0;
    return track->values + (size_t)key * (size_t)gt_track_stride(track) + tangent;
}

/* glTF's name for a gait_property, such as "rotation". */
const char *gt_property_name(int property);

/* Allocates `count` zeroed keys for a track whose other fields are set. */
gait_status gt_track_alloc(const gait_allocator *allocator, gt_track *track, int count,
                           gait_error *error);

gait_status gt_track_copy(const gait_allocator *allocator, const gt_track *source, gt_track *copy,
                          gait_error *error);

void gt_track_free(const gait_allocator *allocator, gt_track *track);

/* Fails if a track has no keys or too many, a number that is not finite, or decreasing times. The
 * message names the key. */
gait_status gt_track_check(const gt_track *track, gait_error *error);

/* Whether a track's value ever changes. */
bool gt_track_varies(const gt_track *track);

/* Returns the last key at or before `time`, or 0. The search starts at `hint`, which may be any
 * key. */
int gt_track_find(const gt_track *track, double time, int hint);

/* Samples a track into `width` numbers. Rotations are normalised. `cursor` caches the key index
 * between calls; start it at 0. */
void gt_track_sample(const gt_track *track, double time, int *cursor, double *value);

/* Typed forms of gt_track_sample: for a rotation track, and for a translation or scale track. */
void gt_track_rotation(const gt_track *track, double time, int *cursor, gt_quat *rotation);
void gt_track_vector(const gt_track *track, double time, int *cursor, gt_vec *vector);

/* Trims a track to [from, to] without changing its curve there. Both ends get a key. */
gait_status gt_track_cut(const gait_allocator *allocator, gt_track *track, float from, float to,
                         gait_error *error);

/* Applies `m` to every key of a translation or scale track. Tangents are transformed too, so the
 * curve stays exact. */
void gt_track_transform(gt_track *track, const gt_affine *m);

/* Replaces each rotation q, and each tangent, with before * q * after. */
void gt_track_rotate(gt_track *track, gt_quat before, gt_quat after);

/* Negates quaternions of a LINEAR or STEP track, so that each key is in the same hemisphere as the
 * one before. */
void gt_track_align_signs(gt_track *track);

#endif
