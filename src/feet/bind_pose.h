/* A file's rest pose is often the frame that was on screen at export, such as the middle of a run.
 * Its skin still has the pose in which the mesh was bound, and that one stands. */
#ifndef GT_FEET_BIND_POSE_H
#define GT_FEET_BIND_POSE_H

#include "scene/poser.h"

/* The skin with the most joints, among those of the marked nodes, or NULL. */
const gt_skin *gt_largest_skin(const gait_scene *scene, const bool *is_joint);

/* Changes the worlds of a rest pose to the bind pose, if the rest pose has a foot in the air.
 * `is_joint` marks the character's nodes. */
gait_status gt_stand_as_bound(gt_poser *rest, const bool *is_joint, gt_arena *arena,
                              gait_error *error);

#endif
