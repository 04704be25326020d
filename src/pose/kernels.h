/* The loops over groups of joints, compiled once for each width of vector. */
#ifndef GT_POSE_KERNELS_H
#define GT_POSE_KERNELS_H

#include "pose/keys.h"
#include "pose/pose.h"

/* A run of a skeleton's groups. Arrays of groups that go with it start at its first. */
typedef struct gt_chunk {
    int first, count;
    const gt_group *neutral; /* what keys are differences from */
    size_t neutral_step;     /* from one group's to the next: 0 if all share one */
} gt_chunk;

/* A weighted clip at a place on its grid. */
typedef struct gt_sample {
    const gt_rotation_keys *rotations; /* the keys', at hand for the innermost loop */
    const int16_t *values;
    ptrdiff_t frame;
    int32_t key_weights; /* of that frame and of the next, in 16 bits each; GT_SHARE_ONE together */
    float key_weight;    /* `weight`, for each unit of a rotation's tweened keys */
    float weight;
    const gt_clip_keys *keys;
    double time;
} gt_sample;

/* Matrices in the host's memory. */
typedef struct gt_matrices {
    char *bytes;
    size_t stride;
} gt_matrices;

/* Where a pose's matrices go. */
typedef struct gt_output {
    gt_matrices model;
    const char *next; /* the model of the call after this, to fetch ahead; or this one's */
    char *stream;     /* NULL, or room for a packed copy that bypasses the cache; aligned to 32 */
} gt_output;

typedef struct gt_kernels {
    /* Sets `sum` to the weighted sum of the samples' grids and of neutral, whose weight is what
     * theirs leave of 1. Its rotations weigh `neutral_weight`, as more terms may follow. */
    void (*sum_clips)(const gt_chunk *chunk, gt_group *sum, const gt_sample *samples, int count,
                      float neutral_weight, bool normalise);
    void (*sum_pose)(const gt_chunk *chunk, gt_group *sum, const gt_group *pose, float weight);
    void (*normalise)(gt_group *groups, int count);
    /* Layers. `mask` is NULL, or has a weight for each lane. */
    void (*over)(gt_group *groups, const gt_group *layer, int count, float weight,
                 const float *mask);
    void (*add)(gt_group *groups, const gt_group *layer, int count, float weight,
                const float *mask);
    void (*matrices)(const gait_pose *pose, const gait_matrix *base, const gt_output *output);
    void (*skinning)(const gait_pose *pose, gt_skin_run skin, gt_matrices model,
                     gt_matrices skinning);
} gt_kernels;

const gt_kernels *gt_kernels_scalar(void);
const gt_kernels *gt_kernels_four(void);
const gt_kernels *gt_kernels_eight(void);

static inline const gt_kernels *gt_kernels_of(const gait_pose *pose) {
    if (pose->simd == GAIT_SIMD_EIGHT) return gt_kernels_eight();
    return pose->simd == GAIT_SIMD_FOUR ? gt_kernels_four() : gt_kernels_scalar();
}

#endif
