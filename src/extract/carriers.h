/* Finds the carriers: the nodes whose keys must change for a motion to move the whole character. */
#ifndef GT_EXTRACT_CARRIERS_H
#define GT_EXTRACT_CARRIERS_H

#include "feet/input.h"

typedef struct gt_carriers {
    const int *nodes;
    int count;
    int other_character; /* A joint of a second character that moves differently, or GAIT_NONE. */
} gt_carriers;

/* Lists the root, or the joint that swings it if it has no keys, and the topmost of the character's
 * joints that are neither under it nor above it, such as feet keyed beside the hips. `turns` says
 * whether the motion has any yaw, and `taken` is what the keys hold of it, or NULL. */
gait_status gt_carriers_find(const gt_analysis_input *input, gt_poser *poser, int root, bool turns,
                             const gait_motion *taken, gt_arena *arena, gt_carriers *carriers,
                             gait_error *error);

#endif
