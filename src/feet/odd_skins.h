/* A skin usually lists the character's joints and no others. These put right the two common
 * exceptions. Both read the body's standing pose. */
#ifndef GT_FEET_ODD_SKINS_H
#define GT_FEET_ODD_SKINS_H

#include "feet/body.h"

/* A file of clips may keep only one small mesh, such as the head, whose skin lacks the legs. If so,
 * this adds the rest of the skeleton to `is_joint`, and returns true. */
bool gt_add_unskinned_limbs(const gait_scene *scene, gt_body *body);

/* A skin may list an animator's whole control rig, with a second body in the same place. This moves
 * the figure's hips to whichever of them has more of its legs animated. */
void gt_prefer_animated_hips(const gait_scene *scene, gt_body *body);

#endif
