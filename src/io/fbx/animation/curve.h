/* An FBX animation curve: one number as a function of time. */
#ifndef GT_IO_FBX_ANIMATION_CURVE_H
#define GT_IO_FBX_ANIMATION_CURVE_H

#include "io/fbx/objects.h"

/* How a curve goes from a key to the next. */
typedef enum gt_fbx_segment {
    GT_FBX_LINEAR,
    GT_FBX_CUBIC,
    GT_FBX_HOLD,     /* It keeps this key's value. */
    GT_FBX_HOLD_NEXT /* It takes the next key's value at once. */
} gt_fbx_segment;

#define GT_FBX_PLAIN_WEIGHT (1.0F / 3) /* The weight at which a cubic is a Hermite spline. */

typedef struct gt_fbx_tangent {
    float slope;  /* In units per second. */
    float weight; /* The length of its Bezier handle, as a fraction of the segment's duration. */
} gt_fbx_tangent;

typedef struct gt_fbx_key {
    double time, value;
    gt_fbx_tangent in, out;
    gt_fbx_segment segment;
} gt_fbx_key;

/* What a curve does outside its keys. The values are the letters that files use. */
typedef enum gt_fbx_extrapolation_mode {
    GT_FBX_CONSTANT = 'C',
    GT_FBX_KEEP_SLOPE = 'K',
    GT_FBX_REPEAT = 'R',
    GT_FBX_MIRROR = 'M',
    GT_FBX_ACCUMULATE = 'A' /* Repeats, with each cycle starting where the last one ended. */
} gt_fbx_extrapolation_mode;

typedef struct gt_fbx_extrapolation {
    gt_fbx_extrapolation_mode mode;
    double cycles; /* How often it repeats. Infinite if there is no end, and 0 if it does not. */
} gt_fbx_extrapolation;

typedef struct gt_fbx_curve {
    gt_fbx_key *keys; /* Their times never decrease. */
    int count;
    gt_fbx_extrapolation before, after;
    bool is_flat;  /* Whether it has the same value at all times. */
    bool may_jump; /* Whether it may be discontinuous at a key. */
    int cursor;    /* The key at which the last evaluation started. */
} gt_fbx_curve;

/* Reads an AnimationCurve or, before version 7, a take's Channel. With no keys it gives NULL. */
gait_status gt_fbx_read_curve(const gt_fbx_graph *graph, const gt_fbx_record *record,
                              gt_fbx_curve **result);

double gt_fbx_curve_at(gt_fbx_curve *curve, double time);

/* The time of the first key after `time`, counting repeated keys, or infinity. */
double gt_fbx_next_key_time(gt_fbx_curve *curve, double time);

#endif
