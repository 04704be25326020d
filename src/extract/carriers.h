/* The nodes whose keys must change for a motion to move the whole character. */
#ifndef GT_EXTRACT_CARRIERS_H
#define GT_EXTRACT_CARRIERS_H

#include "extract/subject.h"

/* Lists the root, and the topmost of the character's joints that are neither under it nor above
 * it, such as feet keyed beside the hips. `turns` says whether the motion has any yaw. */
gait_status gt_carriers_find(const gt_subject *subject, gt_poser *poser, int root, bool turns,
                             gt_arena *arena, const int **carriers, int *count, gait_error *error);

#endif
