/* A skeleton is the hierarchy that clips and poses share. It has a joint for every node of the
 * scene that it was built from, under the same index. It belongs to a pack (pack.h) and never
 * changes.
 *
 * A getter that is given an index out of range returns NULL, GAIT_NONE or zero. */
#ifndef GAIT_SKELETON_H
#define GAIT_SKELETON_H

#include "math.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_skeleton gait_skeleton;

/* The number of its joints. */
GAIT_API int gait_skeleton_joint_count(const gait_skeleton *skeleton);

/* A joint's name; "" if it has none. */
GAIT_API const char *gait_skeleton_joint_name(const gait_skeleton *skeleton, int joint);

/* A joint's parent; GAIT_NONE at the top. */
GAIT_API int gait_skeleton_joint_parent(const gait_skeleton *skeleton, int joint);

/* A joint's transform, relative to its parent, where no clip says otherwise. */
GAIT_API const gait_transform *gait_skeleton_joint_rest(const gait_skeleton *skeleton, int joint);

/* A joint's place in the order of detail, from 0: those that swing the most of the body come first,
 * and parents before their children. See gait_pose_set_detail. */
GAIT_API int gait_skeleton_joint_rank(const gait_skeleton *skeleton, int joint);

/* Finds the first joint of that name, or joint N for "#N". A failure lists the nearest names. */
GAIT_API gait_status gait_skeleton_find_joint(const gait_skeleton *skeleton, const char *name,
                                              int *joint, gait_error *error);

/* The character's height, which tolerances and thresholds are shares of. */
GAIT_API double gait_skeleton_height(const gait_skeleton *skeleton);

/* The number of its skins, which are the scene's. */
GAIT_API int gait_skeleton_skin_count(const gait_skeleton *skeleton);

/* Returns the number of joints in a skin, and points `joints` (which may be NULL) at them. */
GAIT_API int gait_skeleton_skin_joints(const gait_skeleton *skeleton, int skin, const int **joints);

#ifdef __cplusplus
}
#endif

#endif
