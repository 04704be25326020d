/* The table of pose kernels: loops over groups of eight joints, compiled once for each SIMD
 * width. */
#ifndef GT_POSE_KERNELS_H
#define GT_POSE_KERNELS_H

#include "pose/keys.h"
#include "pose/pose.h"

/* A range of a skeleton's groups. Group arrays that accompany it are indexed from its first
 * group. */
typedef struct gt_chunk {
    int first, count;
    const gt_group *neutral; /* The pose that keys are differences from. */
    size_t neutral_step;     /* The stride of `neutral`: 0 if all groups use one. */
} gt_chunk;

/* One weighted clip at one position on its frame grid. */
typedef struct gt_sample {
    const gt_rotation_keys *rotations; /* Copied from `keys`, for the innermost loop. */
    const int16_t *values;
    ptrdiff_t frame;
    int32_t key_weights; /* Of this frame and the next, 16 bits each; they sum to
                            GT_FRAME_WEIGHT_ONE. */
    float key_weight;    /* `weight`, scaled to undo the quantisation of rotation keys. */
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
    const char *next; /* The next call's model matrices, to prefetch; or this call's. */
    char *stream;     /* NULL, or the 32-byte aligned target of a packed non-temporal copy. */
} gt_output;

typedef struct gt_kernels {
    /* Sets `sum` to the weighted sum of the samples' quantised keys and the neutral pose, which
     * takes the weight that they leave of 1. Neutral rotations are weighted by `neutral_weight`,
     * because more terms may follow. */
    void (*sum_clips)(const gt_chunk *chunk, gt_group *sum, const gt_sample *samples, int count,
                      float neutral_weight, bool normalise);
    void (*sum_pose)(const gt_chunk *chunk, gt_group *sum, const gt_group *pose, float weight);
    void (*normalise)(gt_group *groups, int count);
    /* Override and additive layers. `mask` is NULL, or has a weight for each lane. */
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
    if (pose->simd == GT_SIMD_EIGHT) return gt_kernels_eight();
    return pose->simd == GT_SIMD_FOUR ? gt_kernels_four() : gt_kernels_scalar();
}

#endif
