/* The kernels of one width, and their table. kernels.c includes this once for each width. Each
 * header needs those before it, and pose/kernels.h says what each kernel does. */
#include "pose/kernels/quaternions.h"

#include "pose/kernels/groups.h"

#include "pose/kernels/clips.h"

#include "pose/kernels/blend.h"
#include "pose/kernels/matrices.h"
#include "pose/kernels/mirror.h"
#include "pose/kernels/offsets.h"

#include "pose/kernels/batch_matrices.h"

static const gt_kernels POSE_KERNELS = {
    .sum_clips = kernel_sum_clips,
    .sum_pose = kernel_sum_pose,
    .normalise = kernel_normalise,
    .over = kernel_over,
    .add = kernel_add,
    .reflect_rotations = kernel_reflect_rotations,
    .reflect_translations = kernel_reflect_translations,
    .extent = kernel_extent,
    .copy = kernel_copy,
    .remember = kernel_remember,
    .find_offset = kernel_find_offset,
    .find_trend = kernel_find_trend,
    .apply_offset = kernel_apply_offset,
    .locals = kernel_locals,
    .batch_matrices = kernel_batch_matrices,
    .matrices = kernel_matrices,
    .skinning = kernel_skinning,
    .skinning_3x4 = kernel_skinning_3x4,
};
