/* A pose holds a local transform for each joint of a skeleton. A clip or a mix (mix.h) writes it,
 * and model and skinning matrices are computed from it:
 *
 *     gait_pose_sample(pose, clip, time, &error);
 *     gait_pose_matrices(pose, NULL, model, sizeof *model, &error);
 *     gait_pose_skinning(pose, 0, model, sizeof *model, skinning, sizeof *skinning, &error);
 *
 * A pose carries nothing from one tick to the next, so one pose can serve all the characters of a
 * thread. A stride is the number of bytes from one matrix to the next: at least the size of a
 * matrix, and a multiple of the size of a float. */
#ifndef GAIT_POSE_H
#define GAIT_POSE_H

#include "clip.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The local transforms of all joints, and the values of all curves. */
typedef struct gait_pose gait_pose;

/* What happens to the joints that a level of detail leaves out. */
typedef enum gait_detail {
    GAIT_DETAIL_REST = 0, /* They keep their rest transforms, and follow their parents. */
    GAIT_DETAIL_SKIP = 1  /* They get no matrices. For a mesh with fewer joints. */
} gait_detail;

/* Creates a pose at rest. The skeleton must outlive it. */
GAIT_API gait_status gait_pose_create(const gait_skeleton *skeleton,
                                      const gait_allocator *allocator, gait_pose **pose,
                                      gait_error *error);

/* Frees a pose. */
GAIT_API void gait_pose_destroy(gait_pose *pose);

/* Returns every joint and curve to rest. */
GAIT_API void gait_pose_reset(gait_pose *pose);

/* Copies the joints and curves of another pose of the same skeleton. */
GAIT_API gait_status gait_pose_copy(gait_pose *pose, const gait_pose *source, gait_error *error);

/* Returns a joint's local transform, or the identity for an index out of range. */
GAIT_API gait_transform gait_pose_joint(const gait_pose *pose, int joint);

/* Sets a joint's transform. Its rotation is normalised. */
GAIT_API gait_status gait_pose_set_joint(gait_pose *pose, int joint,
                                         const gait_transform *transform, gait_error *error);

/* Returns the value of one of the skeleton's curves, or 0 for an index out of range. */
GAIT_API double gait_pose_curve(const gait_pose *pose, int curve);

/* Sets the value of a curve. */
GAIT_API gait_status gait_pose_set_curve(gait_pose *pose, int curve, double value,
                                         gait_error *error);

/* Samples a clip's in-place pose at a time, which is clamped to the clip's range. An additive clip
 * is added to the rest pose. */
GAIT_API gait_status gait_pose_sample(gait_pose *pose, const gait_clip *clip, double time,
                                      gait_error *error);

/* Writes each joint's model matrix, by joint index. If `base` is the actor's matrix and not NULL,
 * they are world matrices instead. */
GAIT_API gait_status gait_pose_matrices(const gait_pose *pose, const gait_matrix *base,
                                        gait_matrix *matrices, size_t stride, gait_error *error);

/* Writes the skinning matrices of a skin, in the skin's joint order: each of the `matrices` from
 * gait_pose_matrices times its inverse bind matrix. */
GAIT_API gait_status gait_pose_skinning(const gait_pose *pose, int skin,
                                        const gait_matrix *matrices, size_t stride,
                                        gait_matrix *skinning, size_t skinning_stride,
                                        gait_error *error);

/* As gait_pose_skinning, but writes 3x4 matrices, which are a quarter smaller to upload. If `skin`
 * is GAIT_NONE, it writes the `matrices` themselves, by joint index. */
GAIT_API gait_status gait_pose_skinning_3x4(const gait_pose *pose, int skin,
                                            const gait_matrix *matrices, size_t stride,
                                            gait_matrix_3x4 *skinning, size_t skinning_stride,
                                            gait_error *error);

/* Sets the level of detail: only the `count` joints of lowest gait_skeleton_joint_rank are
 * animated, rounded up to a multiple of eight. Root motion is not affected. */
GAIT_API void gait_pose_set_detail(gait_pose *pose, int count, gait_detail others);

#ifdef __cplusplus
}
#endif

#endif
