/* A pose holds a transform for each joint of a skeleton, relative to its parent. A clip or a mix
 * (mix.h) writes it, and matrices are made from it:
 *
 *     gait_pose_sample(pose, clip, time, &error);
 *     gait_pose_matrices(pose, NULL, model, sizeof *model, &error);
 *     gait_pose_skinning(pose, 0, model, sizeof *model, skinning, sizeof *skinning, &error);
 *
 * Nothing in a pose carries over from one tick to the next, so one pose can serve all the
 * characters of a thread. A stride is the bytes from one matrix to the next: at least the size of a
 * matrix, and a multiple of the size of a float. */
#ifndef GAIT_POSE_H
#define GAIT_POSE_H

#include "clip.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_pose gait_pose;

/* What becomes of the joints that a level of detail leaves out. */
typedef enum gait_detail {
    GAIT_DETAIL_REST = 0, /* they keep their rest transforms, and follow their parents */
    GAIT_DETAIL_SKIP =
        1 /* their matrices are not written either: for a mesh that has fewer joints */
} gait_detail;

/* The instruction set that a kernel runs on. All give the same bits. */
typedef enum gait_simd {
    GAIT_SIMD_NONE = 0,
    GAIT_SIMD_FOUR = 1, /* SSE2, NEON or WebAssembly SIMD. */
    GAIT_SIMD_EIGHT = 2 /* AVX2. */
} gait_simd;

/* Makes a rest pose. The skeleton must outlast it. */
GAIT_API gait_status gait_pose_create(const gait_skeleton *skeleton,
                                      const gait_allocator *allocator, gait_pose **pose,
                                      gait_error *error);

/* Frees a pose. */
GAIT_API void gait_pose_destroy(gait_pose *pose);

/* Returns every joint to rest. */
GAIT_API void gait_pose_reset(gait_pose *pose);

/* Copies the joints of another pose of the same skeleton. */
GAIT_API gait_status gait_pose_copy(gait_pose *pose, const gait_pose *source, gait_error *error);

/* A joint's transform; the identity for an index out of range. */
GAIT_API gait_transform gait_pose_joint(const gait_pose *pose, int joint);

/* Sets a joint's transform. Its rotation is normalised. */
GAIT_API gait_status gait_pose_set_joint(gait_pose *pose, int joint,
                                         const gait_transform *transform, gait_error *error);

/* Sets the pose to a clip's, in place, at a time that is clamped to the clip's range. An additive
 * clip is added to the rest pose. */
GAIT_API gait_status gait_pose_sample(gait_pose *pose, const gait_clip *clip, double time,
                                      gait_error *error);

/* Writes a matrix for each joint, by index, from the joint's space to the character's; or to the
 * world's, if `base` is the actor's matrix and not NULL. */
GAIT_API gait_status gait_pose_matrices(const gait_pose *pose, const gait_matrix *base,
                                        gait_matrix *matrices, size_t stride, gait_error *error);

/* From what gait_pose_matrices wrote, writes a matrix for each joint of a skin, in the skin's
 * order, that takes vertices from where they were bound to where they are now. */
GAIT_API gait_status gait_pose_skinning(const gait_pose *pose, int skin,
                                        const gait_matrix *matrices, size_t stride,
                                        gait_matrix *skinning, size_t skinning_stride,
                                        gait_error *error);

/* From now on animates only the `count` joints of lowest gait_skeleton_joint_rank, rounded up to a
 * multiple of eight. Root motion is not affected. */
GAIT_API void gait_pose_set_detail(gait_pose *pose, int count, gait_detail others);

#ifdef __cplusplus
}
#endif

#endif
