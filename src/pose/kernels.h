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
    int frame;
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

/* Memory traffic that a kernel does a little at a time, so that it overlaps the arithmetic. In one
 * burst it would stall the processor, which can wait for only a dozen cache lines at once. */
typedef struct gt_transfer {
    /* Finished matrices, which are copied to `to` with non-temporal stores. All is then in whole
     * cache lines. If this is NULL, `to` is prefetched instead. */
    const char *from;
    char *to;
    size_t size, done;
} gt_transfer;

/* How far into a pose its differences from another reach. Joints are ranked by how much they
 * matter, so those that move are usually among the first. */
typedef struct gt_extent {
    int groups;        /* From this group on, nothing differs. */
    int vector_groups; /* From this group on, only rotations do. It is at most `groups`. */
} gt_extent;

/* How a group's joints are mirrored, once each holds its partner's transform: see mirror.h. */
typedef struct gt_group_reflection {
    float before[4][GT_LANES], after[4][GT_LANES];
    float sign[GT_LANES]; /* Of the translation: -1, or 1 for a joint that is not mirrored. */
} gt_group_reflection;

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

    /* Compares the bits of `count` groups, and copies the groups of an extent. */
    gt_extent (*extent)(const gt_group *groups, const gt_group *others, int count);
    void (*copy)(gt_group *to, const gt_group *from, gt_extent extent);
    /* An offset is the difference between two poses, and a trend is its rate of change. For a
     * rotation it is the quaternion from one to the other by the shortest arc, in the parent's
     * space. The others are plain differences. */
    void (*find_offset)(gt_group *offset, const gt_group *from, const gt_group *to, int count);
    /* Replaces an earlier offset with `times` the change from it to the present one. The change of
     * a quaternion is cut to a length of `limit`. */
    void (*find_trend)(gt_group *earlier, const gt_group *offset, int count, float times,
                       float limit);
    /* Applies fractions of an offset and of its trend, which has no scales. */
    void (*apply_offset)(gt_group *groups, gt_extent extent, const gt_group *offset, float fraction,
                         const gt_group *trend, float trend_fraction);

    /* Writes model matrices, and meanwhile advances the transfer. */
    void (*matrices)(const gait_pose *pose, const gait_matrix *base, gt_matrices model,
                     gt_transfer *transfer);
    /* Advances a transfer that copies, by at most that many bytes. */
    void (*stream)(gt_transfer *transfer, size_t bytes);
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
