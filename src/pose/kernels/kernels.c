/* Compiles the pose kernels once for each SIMD width that the build has. */
#include "pose/kernels.h"

#include "core/simd_target.h"

enum { SUMMED_GROUPS = 16 }; /* The groups whose rotations are summed together, on the stack. */

enum { BATCHED_JOINTS = 128 }; /* The joints whose local matrices are on the stack at once. */

/* The local matrices of four joints. Each row has a quarter for each column, and each quarter has
 * an element for each joint. */
typedef struct four_local_matrices {
    float rows[3][16];
} four_local_matrices;

/* Where the model matrices go. A packed joint has a parent, and its matrix is addressed without a
 * multiplication. This is a constant at each call, so the compiler specialises the code for it. */
typedef enum matrix_layout { MATRICES_STRIDED, MATRICES_PACKED } matrix_layout;

typedef struct matrix_target {
    const float *base;
    gt_matrices model;
} matrix_target;

/* Each width gets its own copy of these names. */
#define gt_f8_cross GT_BY_WIDTH(gt_f8_cross)
#define gt_matrix_rows GT_BY_WIDTH(gt_matrix_rows)
#define gt_q8 GT_BY_WIDTH(gt_q8)
#define gt_q8_add_product GT_BY_WIDTH(gt_q8_add_product)
#define gt_q8_dot GT_BY_WIDTH(gt_q8_dot)
#define gt_q8_gather GT_BY_WIDTH(gt_q8_gather)
#define gt_q8_inverse GT_BY_WIDTH(gt_q8_inverse)
#define gt_q8_length GT_BY_WIDTH(gt_q8_length)
#define gt_q8_load GT_BY_WIDTH(gt_q8_load)
#define gt_q8_load_rows GT_BY_WIDTH(gt_q8_load_rows)
#define gt_q8_mul GT_BY_WIDTH(gt_q8_mul)
#define gt_q8_scale GT_BY_WIDTH(gt_q8_scale)
#define gt_q8_store GT_BY_WIDTH(gt_q8_store)
#define gt_q8_tween GT_BY_WIDTH(gt_q8_tween)
#define gt_q8_unit GT_BY_WIDTH(gt_q8_unit)
#define gt_vector_lanes GT_BY_WIDTH(gt_vector_lanes)
#define kernel_add GT_BY_WIDTH(kernel_add)
#define kernel_apply_offset GT_BY_WIDTH(kernel_apply_offset)
#define kernel_copy GT_BY_WIDTH(kernel_copy)
#define kernel_extent GT_BY_WIDTH(kernel_extent)
#define kernel_find_offset GT_BY_WIDTH(kernel_find_offset)
#define kernel_find_trend GT_BY_WIDTH(kernel_find_trend)
#define kernel_matrices GT_BY_WIDTH(kernel_matrices)
#define kernel_normalise GT_BY_WIDTH(kernel_normalise)
#define kernel_over GT_BY_WIDTH(kernel_over)
#define kernel_reflect_rotations GT_BY_WIDTH(kernel_reflect_rotations)
#define kernel_reflect_translations GT_BY_WIDTH(kernel_reflect_translations)
#define kernel_skinning GT_BY_WIDTH(kernel_skinning)
#define kernel_skinning_3x4 GT_BY_WIDTH(kernel_skinning_3x4)
#define kernel_stream GT_BY_WIDTH(kernel_stream)
#define kernel_sum_clips GT_BY_WIDTH(kernel_sum_clips)
#define kernel_sum_pose GT_BY_WIDTH(kernel_sum_pose)
#define lanes_add_differences GT_BY_WIDTH(lanes_add_differences)
#define lanes_add_to_row GT_BY_WIDTH(lanes_add_to_row)
#define lanes_advance_transfer GT_BY_WIDTH(lanes_advance_transfer)
#define lanes_copy_rotations GT_BY_WIDTH(lanes_copy_rotations)
#define lanes_copy_two_rows GT_BY_WIDTH(lanes_copy_two_rows)
#define lanes_copy_vectors GT_BY_WIDTH(lanes_copy_vectors)
#define lanes_group_is_neutral GT_BY_WIDTH(lanes_group_is_neutral)
#define lanes_load_rows GT_BY_WIDTH(lanes_load_rows)
#define lanes_make_locals GT_BY_WIDTH(lanes_make_locals)
#define lanes_masked_weight GT_BY_WIDTH(lanes_masked_weight)
#define lanes_matrix_at GT_BY_WIDTH(lanes_matrix_at)
#define lanes_model_matrix GT_BY_WIDTH(lanes_model_matrix)
#define lanes_multiply GT_BY_WIDTH(lanes_multiply)
#define lanes_pick_local GT_BY_WIDTH(lanes_pick_local)
#define lanes_rotations_are_same GT_BY_WIDTH(lanes_rotations_are_same)
#define lanes_scaled_column GT_BY_WIDTH(lanes_scaled_column)
#define lanes_stream_line GT_BY_WIDTH(lanes_stream_line)
#define lanes_subtract_rows GT_BY_WIDTH(lanes_subtract_rows)
#define lanes_sum_groups GT_BY_WIDTH(lanes_sum_groups)
#define lanes_sum_rotations GT_BY_WIDTH(lanes_sum_rotations)
#define lanes_sum_term GT_BY_WIDTH(lanes_sum_term)
#define lanes_sum_vectors GT_BY_WIDTH(lanes_sum_vectors)
#define lanes_two_rows_are_same GT_BY_WIDTH(lanes_two_rows_are_same)
#define lanes_vectors_are_same GT_BY_WIDTH(lanes_vectors_are_same)
#define lanes_write_batch GT_BY_WIDTH(lanes_write_batch)
#define lanes_write_four GT_BY_WIDTH(lanes_write_four)
#define lanes_write_joint GT_BY_WIDTH(lanes_write_joint)
#define lanes_write_skinning GT_BY_WIDTH(lanes_write_skinning)

/* So does this one. */
#define POSE_KERNELS GT_BY_WIDTH(POSE_KERNELS)

/* A build that always has SIMD, and must be small, may define GT_SIMD_ONLY to leave out plain C. */
#if !defined(GT_SIMD_ONLY) || !defined(GT_HAS_FOUR_LANES)
#undef GT_SIMD_WIDTH
#define GT_SIMD_WIDTH 1
#include "pose/kernels/all.h"
#endif

#ifdef GT_HAS_FOUR_LANES
#undef GT_SIMD_WIDTH
#define GT_SIMD_WIDTH 4
#include "pose/kernels/all.h"
#endif

#ifdef GT_HAS_SSE2
#undef GT_SIMD_WIDTH
#define GT_SIMD_WIDTH 8
#include "pose/kernels/all.h"
#endif
#undef GT_SIMD_WIDTH

const gt_kernels *gt_kernels_for(gt_simd_level simd) {
#ifdef GT_HAS_SSE2
    if (simd == GT_SIMD_EIGHT) return &POSE_KERNELS_x8;
#endif
#if defined(GT_HAS_FOUR_LANES) && defined(GT_SIMD_ONLY)
    (void)simd;
    return &POSE_KERNELS_x4;
#elif defined(GT_HAS_FOUR_LANES)
    return simd == GT_SIMD_NONE ? &POSE_KERNELS_x1 : &POSE_KERNELS_x4;
#else
    (void)simd;
    return &POSE_KERNELS_x1;
#endif
}
