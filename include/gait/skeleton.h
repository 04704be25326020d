/* A skeleton is the joint hierarchy that clips and poses share. It has a joint for every node of
 * its source scene, with the same index. It belongs to a pack (pack.h) and is read-only.
 *
 * Getters return NULL, GAIT_NONE or zero for an index out of range. */
#ifndef GAIT_SKELETON_H
#define GAIT_SKELETON_H

#include "math.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The joints, skins and curves of a character. */
typedef struct gait_skeleton gait_skeleton;

/* Returns the number of joints. */
GAIT_API int gait_skeleton_joint_count(const gait_skeleton *skeleton);

/* Returns a joint's name, or "" if it has none. */
GAIT_API const char *gait_skeleton_joint_name(const gait_skeleton *skeleton, int joint);

/* Returns a joint's parent, or GAIT_NONE for a top-level joint. */
GAIT_API int gait_skeleton_joint_parent(const gait_skeleton *skeleton, int joint);

/* Returns a joint's rest transform, relative to its parent. It applies where no clip animates the
 * joint. */
GAIT_API const gait_transform *gait_skeleton_joint_rest(const gait_skeleton *skeleton, int joint);

/* Returns a joint's position in level-of-detail order, from 0. Joints that move the most of the
 * body come first, and parents precede their children. See gait_pose_set_detail. */
GAIT_API int gait_skeleton_joint_rank(const gait_skeleton *skeleton, int joint);

/* Finds the first joint with that name, or joint N for "#N". The error lists the nearest names. */
GAIT_API gait_status gait_skeleton_find_joint(const gait_skeleton *skeleton, const char *name,
                                              int *joint, gait_error *error);

/* Returns the character's height, in the clips' units. Tolerances and thresholds are fractions of
 * it. */
GAIT_API double gait_skeleton_height(const gait_skeleton *skeleton);

/* Returns the number of skins, which are those of the source scene. */
GAIT_API int gait_skeleton_skin_count(const gait_skeleton *skeleton);

/* Returns the number of joints in a skin, and points `joints` (which may be NULL) at them. */
GAIT_API int gait_skeleton_skin_joints(const gait_skeleton *skeleton, int skin, const int **joints);

/* Returns the number of curves. A curve is a named number that clips animate and that blends with
 * the joints: a morph target's weight, or a value for gameplay. A pose holds one value for each.
 * Distance curves (curve.h) are something else. */
GAIT_API int gait_skeleton_curve_count(const gait_skeleton *skeleton);

/* Returns a curve's name. That of a morph weight is "NODE.TARGET". */
GAIT_API const char *gait_skeleton_curve_name(const gait_skeleton *skeleton, int curve);

/* For a morph weight, returns the joint that holds the mesh, and sets `target` (which may be NULL)
 * to the index of the morph target. For any other curve both are GAIT_NONE. */
GAIT_API int gait_skeleton_curve_morph(const gait_skeleton *skeleton, int curve, int *target);

/* Finds a curve, as gait_skeleton_find_joint finds a joint. */
GAIT_API gait_status gait_skeleton_find_curve(const gait_skeleton *skeleton, const char *name,
                                              int *curve, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
