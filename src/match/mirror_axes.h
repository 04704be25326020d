/* Finds how each joint's axes map to its partner's: the rotation -C of pose/mirror.h.
 *
 * Any C puts the joints in the right places. But only the one that maps each bone onto its twin
 * gives local transforms that blend with those of other clips, and a mesh that is not twisted. */
#ifndef GT_MATCH_MIRROR_AXES_H
#define GT_MATCH_MIRROR_AXES_H

#include "pose/mirror.h"

/* Sets `axes`, which are zeros for each joint, from a rest pose that is symmetric about the
 * mirror's normal. */
gait_status gt_mirror_axes_at_rest(const gait_mirror *mirror, gt_arena *scratch, gt_quat *axes,
                                   gait_error *error);

/* Whether a mirror maps the long bones of each limb onto their twins. One that came from the rest
 * pose does not, if that is in mid-step or, as in many captures, no body at all. */
bool gt_mirror_fits_bones(const gait_mirror *mirror);

/* Sets them from the mean pose of a clip, and from the bones. */
gait_status gt_mirror_axes_in_clip(const gait_mirror *mirror, const gait_clip *clip,
                                   gt_arena *scratch, gt_quat *axes, gait_error *error);

/* The line from one side of a pose to the other, across the first joints of its limbs. It may
 * point either way, and is not a unit vector. */
gt_vec gt_mirror_across_pose(const gait_mirror *mirror, const gait_pose *pose);

#endif
