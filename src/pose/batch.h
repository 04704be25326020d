/* Makes the matrices of several poses at once, with one pose in each lane. A joint's product then
 * needs no shuffles and wastes no lane, and what is the same for all the poses, such as a joint
 * that none of them moves, is read from a table. */
#ifndef GT_POSE_BATCH_H
#define GT_POSE_BATCH_H

#include "pose/pose.h"

enum { GT_BATCH_POSES = 8 };

/* An affine matrix for each pose. The indices are the column, the row and the pose. */
typedef struct gt_batch_matrix {
    float m[4][3][GT_BATCH_POSES];
} gt_batch_matrix;

/* What the kernel needs to know of a joint. */
typedef struct gt_batch_joint {
    /* Where its model matrix is kept until its last child is done, and where its parent's is. */
    gt_batch_matrix *model;
    const gt_batch_matrix *parent;
    float rest[4][3]; /* Its local matrix at rest, by column and row. */
    float rest_scale[3];
    bool is_scaled; /* Whether any of that is not 1. */
    int output; /* The index of its matrix. In a skin that is the first of them, or GAIT_NONE. */
} gt_batch_joint;

typedef enum gt_matrix_format {
    GT_MATRIX_4X4,
    GT_MATRIX_4X4_STREAMED, /* With non-temporal stores. Each matrix must fill a cache line. */
    GT_MATRIX_3X4
} gt_matrix_format;

typedef struct gt_batch {
    /* The caller fills the first `count` of these. */
    gait_pose poses[GT_BATCH_POSES];
    gait_matrix bases[GT_BATCH_POSES];
    char *outputs[GT_BATCH_POSES];
    int count;

    /* gt_batch_begin sets these. */
    const gt_skin_run *skin; /* NULL for joint matrices. */
    gt_matrix_format format;
    size_t stride;
    size_t ahead; /* The bytes from these outputs to those that are prefetched meanwhile. */

    gt_batch_joint *joints; /* By rank. */
    int *next_outputs; /* For each joint of the skin: its next place in the skin, or GAIT_NONE. */
    gt_batch_matrix *base; /* The parent of the top joints. */
    gait_matrix *model;    /* One pose's model matrices, for those that are done one by one. */
} gt_batch;

/* Allocates an empty batch's poses and tables. */
gait_status gt_batch_init(gt_batch *batch, const gait_skeleton *skeleton, gt_arena *arena,
                          gait_error *error);

/* Empties a batch, and sets what it will write. `skin` may be GAIT_NONE. Its poses start at full
 * detail, and their bases as the identity. */
void gt_batch_begin(gt_batch *batch, int skin, gt_matrix_format format, size_t stride);

/* Writes the matrices of the batch's poses, and empties it. The bits do not depend on how many
 * there are. `ahead` is the bytes from each output to one that is likely to be written next. */
void gt_batch_write(gt_batch *batch, size_t ahead);

#endif
