/* The public pose functions: creation, joint access, sampling one clip, and matrices. */
#include "pose/checks.h"
#include "pose/curves.h"
#include "pose/mirror.h"
#include "pose/mix.h"
#include "pose/sample.h"

/* The allocation behind gait_pose_create. */
typedef struct owned_pose {
    gait_pose pose;
    gt_arena arena;
} owned_pose;

gait_status gait_pose_create(const gait_skeleton *skeleton, const gait_allocator *allocator,
                             gait_pose **pose, gait_error *error) {
    if (pose) *pose = NULL;
    if (!skeleton || !pose)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no skeleton, or no output pointer for the pose");
    gt_arena arena = gt_arena_make(allocator);
    owned_pose *owned = GT_ARENA_NEW(&arena, owned_pose, 1);
    void *groups = gt_arena_copy(&arena, skeleton->rest, 1, gt_pose_size(skeleton));
    if (!owned || !groups) {
        gt_arena_free(&arena);
        return GT_NO_MEMORY(error);
    }
    *owned = (owned_pose){gt_pose_view(skeleton, groups), arena};
    *pose = &owned->pose;
    return GAIT_OK;
}

void gait_pose_destroy(gait_pose *pose) {
    if (pose) gt_arena_free(&((owned_pose *)pose)->arena);
}

void gait_pose_reset(gait_pose *pose) {
    if (!pose) return;
    memcpy(pose->groups, pose->skeleton->rest, gt_pose_size(pose->skeleton));
    pose->moved = (gt_extent){0, 0};
}

gait_status gait_pose_copy(gait_pose *pose, const gait_pose *source, gait_error *error) {
    if (!pose || !source) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pose");
    if (!gt_skeleton_same(pose->skeleton, source->skeleton))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the source is of another skeleton");
    memmove(pose->groups, source->groups, gt_pose_joints_size(pose->skeleton));
    pose->moved = source->moved;
    if (pose->skeleton->curve_count > 0) gt_pose_copy_curves(pose, source);
    return GAIT_OK;
}

gait_transform gait_pose_joint(const gait_pose *pose, int joint) {
    if (!pose || !gt_skeleton_has(pose->skeleton, joint)) return GT_TRANSFORM_IDENTITY;
    return gt_pose_get(pose, joint);
}

gait_status gait_pose_set_joint(gait_pose *pose, int joint, const gait_transform *transform,
                                gait_error *error) {
    if (!pose || !transform) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pose, or no transform");
    GT_TRY(gt_skeleton_check_joint(pose->skeleton, joint, error));
    if (!gt_transform_finite(transform))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the transform of joint %d is not finite",
                       joint);
    gt_trs parts = gt_trs_from(transform);
    gait_transform unit = gt_trs_floats(&parts);
    gt_pose_set(pose, joint, &unit);
    return GAIT_OK;
}

gt_affine gt_pose_model(const gait_pose *pose, int joint) {
    gt_affine model = GT_AFFINE_IDENTITY;
    for (; joint != GAIT_NONE; joint = pose->skeleton->joints[joint].parent) {
        gait_transform floats = gt_pose_get(pose, joint);
        gt_trs parts = {gt_vec_from(floats.translation), gt_quat_from(floats.rotation),
                        gt_vec_from(floats.scale)};
        gt_affine local = gt_affine_compose(&parts);
        model = gt_affine_mul(&local, &model);
    }
    return model;
}

gait_status gait_pose_sample(gait_pose *pose, const gait_clip *clip, double time,
                             gait_error *error) {
    if (!pose || !clip) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pose, or no clip");
    if (isnan(time)) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the time is not a number");
    GT_TRY(gt_clip_check_skeleton(clip, pose->skeleton, error));
    time = gt_clamp(time, clip->from, clip->to);
    if (clip->additive) {
        gt_step step = gt_step_of(clip);
        step.timeline.wrap = GAIT_WRAP_ONCE;
        step.time = time;
        step.join = GAIT_JOIN_ADD;
        gt_mix_pose(&(gait_mix){.steps = &step, .count = 1}, pose);
    } else {
        gt_extent moved = gt_extent_within(gt_clip_extent(clip), pose->animated_groups);
        gt_sample_clip(gt_kernels_of(pose), clip, time, 0, moved.groups, pose->groups);
        gt_pose_rest_beyond(pose, moved);
        if (pose->skeleton->curve_count > 0) gt_pose_sample_curves(pose, clip, time);
    }
    return GAIT_OK;
}

gait_status gt_check_matrices(const void *matrices, size_t size, size_t stride, gait_error *error) {
    if (!matrices) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no matrices");
    if (stride < size || stride % sizeof(float) != 0)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a stride of %zu bytes; it must be %zu or more, and a multiple of 4", stride,
                       size);
    return GAIT_OK;
}

gait_status gait_pose_matrices(const gait_pose *pose, const gait_matrix *base,
                               gait_matrix *matrices, size_t stride, gait_error *error) {
    static const gait_matrix identity = GT_MATRIX_IDENTITY;
    if (!pose) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pose");
    GT_TRY(gt_check_matrices(matrices, sizeof *matrices, stride, error));
    gt_kernels_of(pose)->matrices(pose, base ? base : &identity,
                                  (gt_matrices){(char *)matrices, stride}, matrices);
    return GAIT_OK;
}

static gait_status check_skinning_arrays(const gait_matrix *matrices, size_t stride,
                                         const void *skinning, size_t size, size_t skinning_stride,
                                         gait_error *error) {
    GT_TRY(gt_check_matrices(matrices, sizeof *matrices, stride, error));
    GT_TRY(gt_check_matrices(skinning, size, skinning_stride, error));
    if (skinning == matrices)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "skinning matrices need an array of their own");
    return GAIT_OK;
}

gait_status gait_pose_skinning(const gait_pose *pose, int skin, const gait_matrix *matrices,
                               size_t stride, gait_matrix *skinning, size_t skinning_stride,
                               gait_error *error) {
    if (!pose) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pose");
    GT_TRY(gt_skeleton_check_skin(pose->skeleton, skin, error));
    GT_TRY(check_skinning_arrays(matrices, stride, skinning, sizeof *skinning, skinning_stride,
                                 error));
    gt_kernels_of(pose)->skinning(pose, pose->skeleton->skins[skin],
                                  (gt_matrices){(char *)matrices, stride},
                                  (gt_matrices){(char *)skinning, skinning_stride});
    return GAIT_OK;
}

gait_status gait_pose_skinning_3x4(const gait_pose *pose, int skin, const gait_matrix *matrices,
                                   size_t stride, gait_matrix_3x4 *skinning, size_t skinning_stride,
                                   gait_error *error) {
    if (!pose) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pose");
    if (skin != GAIT_NONE) GT_TRY(gt_skeleton_check_skin(pose->skeleton, skin, error));
    GT_TRY(check_skinning_arrays(matrices, stride, skinning, sizeof *skinning, skinning_stride,
                                 error));
    gt_kernels_of(pose)->skinning_3x4(pose, gt_skeleton_skin(pose->skeleton, skin),
                                      (gt_matrices){(char *)matrices, stride},
                                      (gt_matrices){(char *)skinning, skinning_stride});
    return GAIT_OK;
}

void gait_pose_set_detail(gait_pose *pose, int count, gait_detail others) {
    if (!pose) return;
    int joints = pose->skeleton->joint_count;
    pose->animated_groups = (gt_imax(0, gt_imin(count, joints)) + GT_LANES - 1) / GT_LANES;
    pose->written_joints =
        others == GAIT_DETAIL_SKIP ? gt_imin(pose->animated_groups * GT_LANES, joints) : joints;
}

gt_simd_level gt_pose_set_simd(gait_pose *pose, gt_simd_level widest) {
    if (!pose) return GT_SIMD_NONE;
    pose->simd = (unsigned)widest < (unsigned)pose->skeleton->simd ? widest : pose->skeleton->simd;
    return pose->simd;
}
