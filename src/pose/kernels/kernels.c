/* Compiles the pose kernels once for each SIMD width that the build has. */
#include "pose/kernels.h"

#include "core/simd_target.h"

/* The local matrices of four joints: three rows of the first two columns, then of the last two. */
typedef struct half_group_matrices {
    float pairs[2][3][GT_LANES];
} half_group_matrices;

/* This is a constant at each call, so the compiler specialises a loop for each value. Packed
 * matrices are addressed without a multiplication. */
typedef enum matrix_layout { MATRICES_STRIDED, MATRICES_PACKED, MATRICES_STREAMED } matrix_layout;

typedef struct matrix_target {
    const float *base;
    gt_output output;
} matrix_target;

/* Each width gets its own copy of these names. */
#define gt_f8_cross GT_BY_WIDTH(gt_f8_cross)
#define gt_m8 GT_BY_WIDTH(gt_m8)
#define gt_q8 GT_BY_WIDTH(gt_q8)
#define gt_q8_dot GT_BY_WIDTH(gt_q8_dot)
#define gt_q8_gather GT_BY_WIDTH(gt_q8_gather)
#define gt_q8_load GT_BY_WIDTH(gt_q8_load)
#define gt_q8_mul GT_BY_WIDTH(gt_q8_mul)
#define gt_q8_scale GT_BY_WIDTH(gt_q8_scale)
#define gt_q8_store GT_BY_WIDTH(gt_q8_store)
#define gt_q8_unit GT_BY_WIDTH(gt_q8_unit)
#define gt_v8 GT_BY_WIDTH(gt_v8)
#define kernel_add GT_BY_WIDTH(kernel_add)
#define kernel_matrices GT_BY_WIDTH(kernel_matrices)
#define kernel_normalise GT_BY_WIDTH(kernel_normalise)
#define kernel_over GT_BY_WIDTH(kernel_over)
#define kernel_skinning GT_BY_WIDTH(kernel_skinning)
#define kernel_sum_clips GT_BY_WIDTH(kernel_sum_clips)
#define kernel_sum_pose GT_BY_WIDTH(kernel_sum_pose)
#define lanes_add_differences GT_BY_WIDTH(lanes_add_differences)
#define lanes_add_to_row GT_BY_WIDTH(lanes_add_to_row)
#define lanes_broadcast GT_BY_WIDTH(lanes_broadcast)
#define lanes_broadcast_columns GT_BY_WIDTH(lanes_broadcast_columns)
#define lanes_combine GT_BY_WIDTH(lanes_combine)
#define lanes_copy_rows GT_BY_WIDTH(lanes_copy_rows)
#define lanes_lerp_rotations GT_BY_WIDTH(lanes_lerp_rotations)
#define lanes_load_pair GT_BY_WIDTH(lanes_load_pair)
#define lanes_local_columns GT_BY_WIDTH(lanes_local_columns)
#define lanes_make_locals GT_BY_WIDTH(lanes_make_locals)
#define lanes_masked_weight GT_BY_WIDTH(lanes_masked_weight)
#define lanes_matrix_at GT_BY_WIDTH(lanes_matrix_at)
#define lanes_model_matrix GT_BY_WIDTH(lanes_model_matrix)
#define lanes_multiply GT_BY_WIDTH(lanes_multiply)
#define lanes_pair_columns GT_BY_WIDTH(lanes_pair_columns)
#define lanes_pair_up GT_BY_WIDTH(lanes_pair_up)
#define lanes_scaled_column GT_BY_WIDTH(lanes_scaled_column)
#define lanes_start_group GT_BY_WIDTH(lanes_start_group)
#define lanes_store_pair GT_BY_WIDTH(lanes_store_pair)
#define lanes_sum_rotations GT_BY_WIDTH(lanes_sum_rotations)
#define lanes_sum_vectors GT_BY_WIDTH(lanes_sum_vectors)
#define lanes_write_half GT_BY_WIDTH(lanes_write_half)
#define lanes_write_joint GT_BY_WIDTH(lanes_write_joint)
#define POSE_KERNELS GT_BY_WIDTH(POSE_KERNELS)

/* A build that always has SIMD, and must be small, may define GT_SIMD_ONLY to leave out plain C. */
#if defined(GT_SIMD_ONLY) && defined(GT_HAS_FOUR_LANES)
const gt_kernels *gt_kernels_scalar(void) {
    return gt_kernels_four();
}
#else
#undef GT_SIMD_WIDTH
#define GT_SIMD_WIDTH 1
#include "pose/kernels/blend.h"
#include "pose/kernels/matrices.h"

const gt_kernels *gt_kernels_scalar(void) {
    return &POSE_KERNELS;
}
#endif

#ifdef GT_HAS_FOUR_LANES
#undef GT_SIMD_WIDTH
#define GT_SIMD_WIDTH 4
#include "pose/kernels/blend.h"
#include "pose/kernels/matrices.h"

const gt_kernels *gt_kernels_four(void) {
    return &POSE_KERNELS;
}
#else
const gt_kernels *gt_kernels_four(void) {
    return gt_kernels_scalar();
}
#endif

#ifdef GT_HAS_SSE2
#undef GT_SIMD_WIDTH
#define GT_SIMD_WIDTH 8
#include "pose/kernels/blend.h"
#include "pose/kernels/matrices.h"

const gt_kernels *gt_kernels_eight(void) {
    return &POSE_KERNELS;
}
#else
const gt_kernels *gt_kernels_eight(void) {
    return gt_kernels_four();
}
#endif
#undef GT_SIMD_WIDTH
