/* Compiles the pose kernels once for each SIMD width that the build has. */
#include "pose/kernels.h"

#include "core/simd_target.h"

/* What a quaternion's component of 1 becomes, in a sum of keys whose weights add up to 1. */
static const float KEY_SUM_ONE = (float)(GT_KEY_ONE * GT_FRAME_WEIGHT_ONE);

/* The arguments of the kernel sum_clips. */
typedef struct clip_sum {
    const gt_chunk *chunk;
    const gt_sample *samples;
    int count;
    float neutral_weight;
    bool last;
} clip_sum;

/* Returns the squared length above which a sum of the samples' keys is known to have no two terms
 * in opposite hemispheres. With weights that add up to 1, the squared length is 1 less the sum of
 * w(i) w(j) |q(i) - q(j)|^2 over all pairs, and an opposed pair has |q(i) - q(j)|^2 > 2. */
static inline float least_aligned_square(const gt_sample *samples, int count) {
    float lightest = samples[0].weight;
    float second = 1;
    for (int i = 1; i < count; i++) {
        float weight = samples[i].weight;
        float heavier = weight > lightest ? weight : lightest;
        second = heavier < second ? heavier : second;
        lightest = weight < lightest ? weight : lightest;
    }
    return (1 - 2 * lightest * second) * (KEY_SUM_ONE * KEY_SUM_ONE);
}

enum { LOCAL_GROUPS = 16 }; /* The groups whose local matrices are on the stack at once. */

/* Adding -0 changes nothing, and adding 0 turns -0 into 0. So adding this to a product makes its
 * last row exactly 0 0 0 1, whatever signs its zeros were multiplied by. */
static const _Alignas(32) float LAST_ROW_ZEROS[16] = {
    -0.0F, -0.0F, -0.0F, 0, -0.0F, -0.0F, -0.0F, 0, -0.0F, -0.0F, -0.0F, 0, -0.0F, -0.0F, -0.0F, 0};

/* The last row of a matrix, with each element repeated for four characters. */
static const _Alignas(32) float LAST_ROW[16] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1};

/* Where the model matrices go. A packed joint has a parent, and its matrix is addressed without a
 * multiplication. This is a constant at each call, so the compiler specialises the code for it. */
typedef enum matrix_layout { MATRICES_STRIDED, MATRICES_PACKED } matrix_layout;

typedef struct matrix_target {
    const float *base;
    gt_matrices model;
    const char *upcoming; /* Packed matrices to prefetch. */
} matrix_target;

/* A gt_group, as ten rows. */
enum { FIRST_TRANSLATION_ROW = 4, FIRST_SCALE_ROW = 7, GROUP_ROWS = 10 };

/* Where one joint's matrices go, for the poses that are in the lanes. */
typedef struct batch_target {
    char *const *outputs;
    size_t offset, ahead;
} batch_target;

/* Each width gets its own copy of these names. */
#define gt_affine_lanes GT_BY_WIDTH(gt_affine_lanes)
#define gt_basis_lanes GT_BY_WIDTH(gt_basis_lanes)
#define gt_f8_cross GT_BY_WIDTH(gt_f8_cross)
#define gt_f8_length GT_BY_WIDTH(gt_f8_length)
#define gt_key_sum GT_BY_WIDTH(gt_key_sum)
#define gt_matrix_rows GT_BY_WIDTH(gt_matrix_rows)
#define gt_q8 GT_BY_WIDTH(gt_q8)
#define gt_q8_add_product GT_BY_WIDTH(gt_q8_add_product)
#define gt_q8_divide GT_BY_WIDTH(gt_q8_divide)
#define gt_q8_dot GT_BY_WIDTH(gt_q8_dot)
#define gt_q8_gather GT_BY_WIDTH(gt_q8_gather)
#define gt_q8_inverse GT_BY_WIDTH(gt_q8_inverse)
#define gt_q8_length GT_BY_WIDTH(gt_q8_length)
#define gt_q8_load GT_BY_WIDTH(gt_q8_load)
#define gt_q8_load_rows GT_BY_WIDTH(gt_q8_load_rows)
#define gt_q8_mul GT_BY_WIDTH(gt_q8_mul)
#define gt_q8_scale GT_BY_WIDTH(gt_q8_scale)
#define gt_q8_store GT_BY_WIDTH(gt_q8_store)
#define gt_q8_unit GT_BY_WIDTH(gt_q8_unit)
#define gt_transform_lanes GT_BY_WIDTH(gt_transform_lanes)
#define kernel_add GT_BY_WIDTH(kernel_add)
#define kernel_apply_offset GT_BY_WIDTH(kernel_apply_offset)
#define kernel_batch_matrices GT_BY_WIDTH(kernel_batch_matrices)
#define kernel_copy GT_BY_WIDTH(kernel_copy)
#define kernel_extent GT_BY_WIDTH(kernel_extent)
#define kernel_find_offset GT_BY_WIDTH(kernel_find_offset)
#define kernel_find_trend GT_BY_WIDTH(kernel_find_trend)
#define kernel_locals GT_BY_WIDTH(kernel_locals)
#define kernel_matrices GT_BY_WIDTH(kernel_matrices)
#define kernel_normalise GT_BY_WIDTH(kernel_normalise)
#define kernel_over GT_BY_WIDTH(kernel_over)
#define kernel_reflect_rotations GT_BY_WIDTH(kernel_reflect_rotations)
#define kernel_reflect_translations GT_BY_WIDTH(kernel_reflect_translations)
#define kernel_remember GT_BY_WIDTH(kernel_remember)
#define kernel_skinning GT_BY_WIDTH(kernel_skinning)
#define kernel_skinning_3x4 GT_BY_WIDTH(kernel_skinning_3x4)
#define kernel_sum_clips GT_BY_WIDTH(kernel_sum_clips)
#define kernel_sum_pose GT_BY_WIDTH(kernel_sum_pose)
#define lanes_add_differences GT_BY_WIDTH(lanes_add_differences)
#define lanes_add_to_row GT_BY_WIDTH(lanes_add_to_row)
#define lanes_copy_rotations GT_BY_WIDTH(lanes_copy_rotations)
#define lanes_copy_two_rows GT_BY_WIDTH(lanes_copy_two_rows)
#define lanes_copy_vectors GT_BY_WIDTH(lanes_copy_vectors)
#define lanes_gather_four GT_BY_WIDTH(lanes_gather_four)
#define lanes_gather_joints GT_BY_WIDTH(lanes_gather_joints)
#define lanes_gather_rotations GT_BY_WIDTH(lanes_gather_rotations)
#define lanes_group_is_keyed GT_BY_WIDTH(lanes_group_is_keyed)
#define lanes_group_is_neutral GT_BY_WIDTH(lanes_group_is_neutral)
#define lanes_key_sum_floats GT_BY_WIDTH(lanes_key_sum_floats)
#define lanes_load_bases GT_BY_WIDTH(lanes_load_bases)
#define lanes_load_rows GT_BY_WIDTH(lanes_load_rows)
#define lanes_make_locals GT_BY_WIDTH(lanes_make_locals)
#define lanes_masked_weight GT_BY_WIDTH(lanes_masked_weight)
#define lanes_matrix_at GT_BY_WIDTH(lanes_matrix_at)
#define lanes_model_matrix GT_BY_WIDTH(lanes_model_matrix)
#define lanes_move_joint GT_BY_WIDTH(lanes_move_joint)
#define lanes_multiply GT_BY_WIDTH(lanes_multiply)
#define lanes_multiply_batch GT_BY_WIDTH(lanes_multiply_batch)
#define lanes_pick_local GT_BY_WIDTH(lanes_pick_local)
#define lanes_rotation_basis GT_BY_WIDTH(lanes_rotation_basis)
#define lanes_rotations_are_same GT_BY_WIDTH(lanes_rotations_are_same)
#define lanes_scale_column GT_BY_WIDTH(lanes_scale_column)
#define lanes_skin_joint GT_BY_WIDTH(lanes_skin_joint)
#define lanes_splat_affine GT_BY_WIDTH(lanes_splat_affine)
#define lanes_store_3x4 GT_BY_WIDTH(lanes_store_3x4)
#define lanes_store_4x4 GT_BY_WIDTH(lanes_store_4x4)
#define lanes_store_batch GT_BY_WIDTH(lanes_store_batch)
#define lanes_subtract_rows GT_BY_WIDTH(lanes_subtract_rows)
#define lanes_sum_aligned GT_BY_WIDTH(lanes_sum_aligned)
#define lanes_sum_any_rotations GT_BY_WIDTH(lanes_sum_any_rotations)
#define lanes_sum_keys GT_BY_WIDTH(lanes_sum_keys)
#define lanes_sum_quickly GT_BY_WIDTH(lanes_sum_quickly)
#define lanes_sum_vectors GT_BY_WIDTH(lanes_sum_vectors)
#define lanes_tween_rotations GT_BY_WIDTH(lanes_tween_rotations)
#define lanes_two_columns GT_BY_WIDTH(lanes_two_columns)
#define lanes_two_rows_are_same GT_BY_WIDTH(lanes_two_rows_are_same)
#define lanes_vectors_are_same GT_BY_WIDTH(lanes_vectors_are_same)
#define lanes_write_four GT_BY_WIDTH(lanes_write_four)
#define lanes_write_joint GT_BY_WIDTH(lanes_write_joint)
#define lanes_write_joints GT_BY_WIDTH(lanes_write_joints)
#define lanes_write_poses GT_BY_WIDTH(lanes_write_poses)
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
