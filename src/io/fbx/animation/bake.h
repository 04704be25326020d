/* Turns any function of animated properties into glTF keys. It is sampled at its curves' keys and
 * on the frames between them, and the samples that interpolation can replace are then dropped. */
#ifndef GT_IO_FBX_ANIMATION_BAKE_H
#define GT_IO_FBX_ANIMATION_BAKE_H

#include "io/fbx/animation/takes.h"

/* What a group of a function's output numbers means. That decides its interpolation and its
 * tolerance. */
typedef enum gt_fbx_quantity {
    GT_FBX_POSITION, /* In metres. */
    GT_FBX_ROTATION, /* A unit quaternion. */
    GT_FBX_SCALE,
    GT_FBX_WEIGHTS
} gt_fbx_quantity;

typedef struct gt_fbx_part {
    gt_fbx_quantity quantity;
    int offset, width;
} gt_fbx_part;

/* A function of time, whose value is the numbers of its parts. */
typedef struct gt_fbx_function {
    void (*evaluate)(const void *context, double time, double *value);
    const void *context;
    const gt_fbx_part *parts;
    int part_count, width;
} gt_fbx_function;

/* The keys of one part. Times are from the start of the take, and there is room for one more. */
typedef struct gt_fbx_keys {
    float *times, *values;
    int count, width;
    bool is_stepped;
    double end; /* When it stops changing. */
} gt_fbx_keys;

/* Bakes one function after another, and reuses its memory. Start with `graph` set, and the rest
 * zero. */
typedef struct gt_fbx_baker {
    const gt_fbx_graph *graph;
    /* The curves that the next function depends on, except constant ones. */
    gt_fbx_curve **curves;
    int curve_count, curve_capacity;
    int driver_count;
    int extra_cost;  /* Steps of work for each sample that its dependencies do not account for. */
    double *samples; /* Each is a time and then a value. */
    int sample_count, stride;
    size_t sample_capacity; /* In doubles. */
} gt_fbx_baker;

/* Tells the baker that the next function depends on a property, which may be NULL. */
gait_status gt_fbx_bake_depend(gt_fbx_baker *baker, const gt_fbx_animated *animated);

/* Samples a function over a take, and forgets its dependencies. */
gait_status gt_fbx_bake_sample(gt_fbx_baker *baker, const gt_fbx_take *take,
                               const gt_fbx_function *function);

/* Makes keys of one part of the samples. It may change them, so each part is reduced once. */
gait_status gt_fbx_bake_reduce(gt_fbx_baker *baker, const gt_fbx_part *part, gt_fbx_keys *keys);

/* The largest error of baked keys: in radians, or as a fraction of the value's size. Errors add up
 * along a chain of joints, and ten of these are still a tenth of a degree. */
#define GT_FBX_TOLERANCE 1.5e-4

/* Linear glTF keys cannot jump, so a jump becomes a ramp of this many seconds. The ramp ends the
 * same time before its key, so that a player that rounds the key's time down is still past it. */
static inline double gt_fbx_jump_time(double time) {
    /* Late in a long take, float times are too coarse for a shorter ramp. */
    return gt_max(1e-4, 4e-7 * time);
}

#endif
