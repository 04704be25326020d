/* The table of pose kernels: loops over groups of eight joints, compiled once for each SIMD
 * width. */
#ifndef GT_POSE_KERNELS_H
#define GT_POSE_KERNELS_H

#include "pose/batch.h"
#include "pose/keys.h"
#include "pose/pose.h"

/* A range of a skeleton's groups. Group arrays that accompany it are indexed from its first
 * group. */
typedef struct gt_chunk {
    int first, count;
    /* How many of them have translations and scales to mix. The others' are not touched. */
    int vector_count;
    const gt_group *neutral; /* The pose that keys are differences from. */
    size_t neutral_step;     /* The stride of `neutral`: 0 if all groups use one. */
} gt_chunk;

/* One weighted clip at one position on its frame grid. */
typedef struct gt_sample {
    const gt_clip_keys *keys;
    const gt_rotation_keys *rotations; /* Those of `keys`. */
    const int16_t *values, *frame;     /* The values of `keys`, and the same from this frame on. */
    double time;
    /* Of this frame and the next, 16 bits each; they sum to GT_FRAME_WEIGHT_ONE. */
    int32_t key_weights;
    int32_t blend_weights; /* The same two, times `weight`. */
    float weight;
} gt_sample;

/* Matrices in the host's memory. */
typedef struct gt_matrices {
    char *bytes;
    size_t stride;
} gt_matrices;

/* How a group's joints are mirrored, once each holds its partner's transform: see mirror.h. */
typedef struct gt_group_reflection {
    float before[4][GT_LANES], after[4][GT_LANES];
    float sign[GT_LANES]; /* Of the translation: -1, or 1 for a joint that is not mirrored. */
} gt_group_reflection;

/* What inertialization keeps of one group. The groups that move are usually the first, so with a
 * group's parts side by side, a tick touches few pages. An offset is the difference between two
 * poses: for a rotation, the quaternion from one to the other by the shortest arc, in the parent's
 * space. A trend is its rate of change. */
typedef struct gt_group_history {
    gt_group shown[2]; /* The last two poses. */
    gt_group offset, trend;
} gt_group_history;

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
    /* Reflects a group's rotations, or its translations. */
    void (*reflect_rotations)(gt_group *group, const gt_group_reflection *by, bool additive);
    void (*reflect_translations)(gt_group *group, const gt_group_reflection *by);

    /* Compares the bits of `count` groups. */
    gt_extent (*extent)(const gt_group *groups, const gt_group *others, int count);
    /* Copies what is within one extent, and beyond another. */
    void (*copy)(gt_group *to, const gt_group *from, gt_extent beyond, gt_extent within);
    /* Copies what is within an extent to one of the shown poses. */
    void (*remember)(gt_group_history *history, int shown, const gt_group *groups,
                     gt_extent extent);
    /* Stores the offset from `groups` to a shown pose, as the offset or in the trend's place. */
    void (*find_offset)(gt_group_history *history, int shown, const gt_group *groups,
                        gt_extent extent, bool as_trend);
    /* Replaces the earlier offset in the trend's place with `times` the change from it to the
     * present one. The change of a quaternion is cut to a length of `limit`. */
    void (*find_trend)(gt_group_history *history, gt_extent extent, float times, float limit);
    /* Applies fractions of the offset and of its trend, which has no scales. */
    void (*apply_offset)(gt_group *groups, gt_extent extent, const gt_group_history *history,
                         float fraction, float trend_fraction);

    /* Writes two items of `locals` for each group. */
    void (*locals)(const gt_group *groups, int count, gt_four_locals *locals);
    /* Writes model matrices, and meanwhile prefetches as many from `upcoming`. */
    void (*matrices)(const gait_pose *pose, const gait_matrix *base, gt_matrices model,
                     const void *upcoming);
    /* Writes the matrices of a full batch, whose poses all have the same `written_joints`. They
     * have the bits that the kernels for one pose give. */
    void (*batch_matrices)(const gt_batch *batch);
    void (*skinning)(const gait_pose *pose, gt_skin_run skin, gt_matrices model,
                     gt_matrices skinning);
    /* As `skinning`, but writes gait_matrix_3x4. With no skin, it converts the model matrices. */
    void (*skinning_3x4)(const gait_pose *pose, const gt_skin_run *skin, gt_matrices model,
                         gt_matrices skinning);
} gt_kernels;

/* Returns the kernels for an instruction set, which is no wider than gt_simd_widest. */
const gt_kernels *gt_kernels_for(gt_simd_level simd);

static inline const gt_kernels *gt_kernels_of(const gait_pose *pose) {
    return gt_kernels_for(pose->simd);
}

#endif
