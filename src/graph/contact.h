/* How firmly the feet stand, by the footfalls of the clips that a mix plays. */
#ifndef GT_GRAPH_CONTACT_H
#define GT_GRAPH_CONTACT_H

#include "pose/mix.h"

/* The share of a joint's pose, at the tick's end, that comes from clips in which it is a foot on
 * the ground: from 0 to 1. Layers count by their masks; additive ones and the rest pose do not. */
double gt_mix_contact(const gait_mix *mix, int joint);

#endif
