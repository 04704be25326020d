/* Finds the direction that a skeleton faces in its compiled clips. Planted toes show it even in a
 * strafe or a backward walk. A rig with no toes is taken to face the way that its clips travel. */
#ifndef GT_RIG_FACING_H
#define GT_RIG_FACING_H

#include "pose/clip.h"
#include "pose/pose.h"
#include "rig/front.h"

/* The working memory for looking at the clips of one skeleton. */
typedef struct gt_facing_probe {
    gait_pose pose;
    gait_matrix *rest, *posed; /* Model-space matrices, by joint. */
} gt_facing_probe;

gait_status gt_facing_probe_init(gt_facing_probe *probe, const gait_skeleton *skeleton,
                                 gt_arena *arena, gait_error *error);

/* Returns the gt_front that the clips agree on. `side_normal` is the normal of the skeleton's plane
 * of symmetry, or zero if it has none: travel along it is a strafe. */
int gt_facing_of_clips(gt_facing_probe *probe, const gait_clip *const *clips, int count,
                       gt_vec side_normal);

/* If a clip walks forwards (its toes point along its travel) at a clear angle to `front`, returns
 * that angle as a yaw. Otherwise returns 0. */
double gt_facing_of_capture(gt_facing_probe *probe, const gait_clip *clip, int front);

#endif
